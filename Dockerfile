FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json .
RUN npm install --global "deno@$(node -p "require('./package.json').optionalDependencies.deno")"
COPY . .
RUN deno task bundle --standalone \
  && cp "$(deno eval 'console.log(Deno.execPath())')" /deno \
  && mkdir /work

# test/ship/bare_root_test.ts reads ENV, USER, WORKDIR and ENTRYPOINT from this stage.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /deno /deno
COPY --from=build /source/bundle /app
COPY --from=build --chown=65532:65532 /work /work
# Nothing is written outside the volume, so the rest may be read-only.
ENV DENO_DIR=/work/.cache/deno TMPDIR=/work DENO_NO_UPDATE_CHECK=1
USER 65532:65532
WORKDIR /work
VOLUME /work
ENTRYPOINT ["/deno", "run", "--allow-read", "--allow-write", "--allow-net", "--allow-env", "--allow-sys", "--allow-ffi", "--no-prompt", "--no-config", "--node-modules-dir=manual", "/app/main.js"]
CMD ["--help"]
