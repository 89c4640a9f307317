import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { FILE_SCHEMAS } from "@/lib/catalog/file-schemas";

for (const [name, build] of Object.entries(FILE_SCHEMAS)) writeFileSync(`schemas/${name}`, JSON.stringify(build()));
execFileSync("npx", ["biome", "format", "--write", "schemas"], { stdio: "inherit" });
