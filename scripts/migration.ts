// `migration <name>` writes the SQL that takes prisma/migrations to the schema.
// Without a name, it fails if there is any. It uses the WebAssembly schema engine, which needs no download.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";
import { PrismaPGlite } from "pglite-prisma-adapter";
import { readMigrations } from "@/lib/platform/database/migrate";

const SCHEMA = ["prisma/schema.prisma", ...readdirSync("prisma/models").map((name) => `prisma/models/${name}`)];

async function loadEngine(): Promise<typeof SchemaEngine> {
  const url = import.meta.resolve("@prisma/schema-engine-wasm/schema_engine_bg");
  const glue = await import(url);
  const bytes = readFileSync(new URL("schema_engine_bg.wasm", url));
  const { instance } = await WebAssembly.instantiate(bytes, { "./schema_engine_bg.js": glue });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return glue.SchemaEngine;
}

async function missingSql(): Promise<string | null> {
  const pglite = await PGlite.create();
  for (const { sql } of readMigrations("prisma/migrations")) await pglite.exec(sql);
  const files = SCHEMA.map((path) => ({ path, content: readFileSync(path, "utf8") }));
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(pglite));
  const engine = await (await loadEngine()).new(
    { datamodels: files.map((f) => [f.path, f.content]) },
    () => {},
    adapter,
  );
  const { exitCode, stdout } = await engine.diff({
    from: { tag: "schemaDatasource", files, configDir: "prisma" },
    to: { tag: "schemaDatamodel", files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  await pglite.close();
  return exitCode === 0 ? null : stdout;
}

const name = process.argv[2];
const sql = await missingSql();
if (sql === null) {
  console.log("The migrations match the schema.");
} else if (name) {
  const folder = `prisma/migrations/${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}_${name}`;
  mkdirSync(folder);
  writeFileSync(`${folder}/migration.sql`, sql);
  console.log(`Wrote ${folder}/migration.sql`);
} else {
  console.error(`The schema has changes that no migration makes. Run \`npm run migration -- <name>\`.\n\n${sql}`);
  process.exitCode = 1;
}
