// Builds the card that MCP Apps hosts show for a Plan. A host lets it load nothing, so it is one file.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import tailwind from "@tailwindcss/postcss";
import { build } from "esbuild";
import postcss from "postcss";

/** A chat fetches the card for each proposal, so what it never runs is left out. */
const trim = {
  name: "trim",
  setup({ onResolve, onLoad }) {
    // The console's buttons share a file with its links.
    onResolve({ filter: /^next\// }, () => ({ external: true, sideEffects: false }));
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export { default as en } from "./en.js";' }));
  },
};

async function buildScript() {
  const { outputFiles, metafile } = await build({
    entryPoints: ["components/card/main.tsx"],
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    write: false,
    metafile: true,
    plugins: [trim],
    logLevel: "warning",
  });
  const sources = Object.keys(metafile.inputs).filter((file) => file.startsWith("components/"));
  return { script: outputFiles[0].text, sources };
}

/** The console's theme, with the classes of just these components. */
async function buildStyle(sources) {
  const lines = [
    '@import "tailwindcss" source(none);',
    '@import "./app/theme.css";',
    ...sources.map((file) => `@source "./${file}";`),
  ];
  const { css } = await postcss([tailwind({ optimize: true })]).process(lines.join("\n"), {
    from: resolve("card.css"),
  });
  return css;
}

export async function buildCard(file) {
  const { script, sources } = await buildScript();
  const page = [
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>Plan</title>',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<style>${await buildStyle(sources)}</style>`,
    `<body style="background: none"><main></main><script type="module">${script}</script></body></html>`,
  ];
  writeFileSync(file, page.join("\n"));
}
