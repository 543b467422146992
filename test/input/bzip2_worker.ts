import { decodeBzip2Job } from "../../src/input/bzip2/job.ts";

const scope = self as unknown as Worker;
scope.onmessage = ({ data }) => scope.postMessage(decodeBzip2Job(data));
