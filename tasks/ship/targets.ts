/** Each of Deno's targets, by the names that npm packages know it by. */
export const TARGETS = {
  "x86_64-unknown-linux-gnu": { os: "linux", arch: "x64" },
  "aarch64-unknown-linux-gnu": { os: "linux", arch: "arm64" },
  "x86_64-apple-darwin": { os: "darwin", arch: "x64" },
  "aarch64-apple-darwin": { os: "darwin", arch: "arm64" },
  "x86_64-pc-windows-msvc": { os: "win32", arch: "x64" },
};

export type Target = keyof typeof TARGETS;

export const HOST = Deno.build.target as Target;
