import { stringify } from "yaml";
import type { Json } from "@/lib/platform/json";

const HEADING = "# A Countersign configuration. It holds no secrets: applying it keeps those that are stored.\n";

export function toYaml(configuration: Json): string {
  // `compat` quotes what a reader of YAML 1.1 would take for something else, such as no, 010 or a date.
  return HEADING + stringify(configuration, { aliasDuplicateObjects: false, compat: "yaml-1.1", lineWidth: 120 });
}
