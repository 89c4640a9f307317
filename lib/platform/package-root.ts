import { createRequire } from "node:module";
import { dirname } from "node:path";

/** The folder of package.json, from the source and from the bundle alike. */
export const PACKAGE_ROOT: string = dirname(createRequire(import.meta.url).resolve("countersign/package.json"));

export const VERSION: string = createRequire(import.meta.url)("countersign/package.json").version;
