import { Document, isScalar, visit } from "yaml";
import type { Contract } from "@/lib/contract/schema/contract";
import { type Json, stringifyJson } from "@/lib/platform/json";
import type { Hints } from "./hints";

const LONGEST_INLINE = 90;

/** As a person would write it: what is small stands on one line, and no two places share a value by an alias. */
export function contractYaml(contract: Contract, hints: Hints): string {
  const document = new Document(contract, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, node) {
      const isLeaf = node.items.every((item) => isScalar(item) || isScalar((item as { value?: unknown }).value));
      if (isLeaf && stringifyJson(node.toJSON() as Json).length <= LONGEST_INLINE) node.flow = true;
    },
  });
  const source = contract.protocol === "mcp" ? "an MCP server" : "OpenAPI";
  document.commentBefore = [
    ` Imported from ${source}. Edit it freely: \`countersign import --into\` keeps your edits.`,
    ...(hints.base_url ? [` Paths are relative to ${JSON.stringify(hints.base_url)}.`] : []),
  ].join("\n");
  return document.toString({ lineWidth: 0 });
}
