import type { Contract } from "@/lib/contract/schema/contract";
import { follow } from "@/lib/importer/openapi/document/document";
import { shapeOf, wordsOf } from "@/lib/importer/openapi/document/route-path";
import type { Guess } from "@/lib/importer/report";
import { findRecord } from "@/lib/importer/shapes/envelope";
import { objectAt, textAt } from "@/lib/importer/shapes/loose-json";
import { snake } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { RouteTable } from "./route-table";

const NAMES_A_PERSON = /(^|_)(sudo|impersonate(_user)?|(switch|as|acting)_user|act_as|on_behalf_of)$/;
const OWN_USER = /^\/(me|whoami|user|myself|users?\/(me|current|self))$/i;

/** Where the App takes a header that names a person, the read that shows whether it obeys. */
export function findWhoAmI(root: JsonObject, table: RouteTable, guess: Guess): Contract["who_am_i"] {
  const schemes = Object.values(objectAt(objectAt(root.components).securitySchemes)).map(
    (each) => follow(root, each) ?? {},
  );
  const header = [...schemes, ...table.endpoints.flatMap(({ parameters }) => parameters)]
    .map((each) => ({ in: each.in, name: textAt(each.name), description: textAt(each.description) }))
    .find((each) => each.in === "header" && /^[\w-]{1,100}$/.test(each.name) && NAMES_A_PERSON.test(snake(each.name)));
  const read = table.endpoints.find(
    ({ method, path }) =>
      method === "GET" && path.params.length === 0 && OWN_USER.test(shapeOf(wordsOf(path.segments))),
  );
  if (!header || !read?.answer) return undefined;
  const { at, shape } = findRecord(read.answer, "user");
  const kinds = new Set(header.description.toLowerCase().match(/\b(id|email|login|username)\b/g));
  // Where it takes either an id or a login, no one field can show that it was obeyed.
  const field = kinds.size > 1 ? undefined : shape.find(...kinds, ...(kinds.has("id") ? [] : ["login", "username"]));
  if (!field) return undefined;
  guess(`Where a Connection sends ${header.name}, calls are refused unless ${read.label} gives that "${field}".`);
  return { header: header.name, path: read.path.template, at: pointer(...at, field) };
}
