export interface Bzip2Job {
  input: Uint8Array;
}
export interface Bzip2Result {
  blocks: unknown[];
}
export function decodeBzip2Job(_job: Bzip2Job): Bzip2Result {
  throw new Error("bzip2 is not implemented yet");
}
