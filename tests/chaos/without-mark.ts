import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

const EDITS = [
  ["const marked = await mark(", "const unmarked = await send();\nconst marked = await mark("],
  ["leaseEnds ? await send() :", "leaseEnds ? unmarked :"],
];

/** Builds a server that sends first and writes the attempt down afterwards. The product has no such switch. */
export const withoutMark: Plugin = {
  name: "without-mark",
  setup(build) {
    build.onLoad({ filter: /lib[\\/]executor[\\/]send\.ts$/ }, ({ path }) => {
      let contents = readFileSync(path, "utf8");
      for (const [from, to] of EDITS) {
        if (!contents.includes(from)) throw new Error(`${path} no longer holds "${from}". Update without-mark.ts.`);
        contents = contents.replace(from, to);
      }
      return { contents, loader: "ts" };
    });
  },
};
