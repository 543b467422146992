import { explain, UserError } from "./errors.ts";

/**
 * The functions that a worker module offers, by name. Large buffers are shared, never transferred: once a thread has
 * given a buffer away, V8 checks its every typed array access for that, which costs a build 7% more CPU.
 */
type Jobs = Record<string, (input: never) => unknown>;

interface Request {
  name: string;
  input: unknown;
}

type Reply = { output: unknown } | { error: unknown } | { userError: string };

interface Pending extends Request, PromiseWithResolvers<unknown> {}

/** Web Workers that take jobs first come, first served. Past the first two, each is started when there is work. */
export class Pool<Offered extends Jobs> implements Disposable {
  private readonly running = new Map<Worker, Pending | undefined>();
  private readonly waiting: Pending[] = [];

  constructor(readonly module: URL, readonly size: number) {
    while (this.running.size < Math.min(size, 2)) this.startWorker();
  }

  run<Name extends keyof Offered & string>(
    name: Name,
    input: Parameters<Offered[Name]>[0],
  ): Promise<Awaited<ReturnType<Offered[Name]>>> {
    const job = { name, input, ...Promise.withResolvers<unknown>() };
    this.waiting.push(job);
    this.dispatch();
    return job.promise as Promise<Awaited<ReturnType<Offered[Name]>>>;
  }

  /** Waits for the jobs handed in so far, whether they succeed or not. */
  async settle(): Promise<void> {
    await Promise.allSettled([...this.running.values(), ...this.waiting].map((job) => job?.promise));
  }

  [Symbol.dispose](): void {
    for (const worker of this.running.keys()) worker.terminate();
  }

  private startWorker(): Worker {
    const worker = new Worker(this.module, { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      const job = this.running.get(worker)!;
      this.running.set(worker, undefined);
      this.dispatch();
      if ("output" in data) job.resolve(data.output);
      else job.reject("error" in data ? data.error : new UserError(data.userError));
    };
    worker.onerror = (event: ErrorEvent): void => {
      event.preventDefault();
      this.running.get(worker)?.reject(new UserError(`A worker died: ${event.message}. Run the same command again.`));
      this.running.delete(worker);
      this.dispatch();
    };
    this.running.set(worker, undefined);
    return worker;
  }

  private dispatch(): void {
    while (this.waiting.length > 0) {
      const idle = this.running.entries().find(([, job]) => !job)?.[0];
      if (!idle && this.running.size >= this.size) return;
      const worker = idle ?? this.startWorker();
      const job = this.waiting.shift()!;
      this.running.set(worker, job);
      worker.postMessage({ name: job.name, input: job.input } satisfies Request);
    }
  }
}

/** The worker's side of a `Pool`. */
export function serve(jobs: Jobs): void {
  // The first reply detaches a buffer inside Deno, and V8 would then discard all code compiled for byte arrays.
  new Uint8Array(new ArrayBuffer(128)).buffer.transfer();
  const port = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
  port.onmessage = async ({ data }: MessageEvent<Request>): Promise<void> => {
    try {
      const output = await jobs[data.name](data.input as never);
      port.postMessage({ output } satisfies Reply);
    } catch (thrown) {
      const error = explain(thrown);
      port.postMessage((error instanceof UserError ? { userError: error.message } : { error }) satisfies Reply);
    }
  };
}
