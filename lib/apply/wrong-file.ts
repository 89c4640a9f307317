import type { Issue } from "@/lib/platform/errors";
import { isObject, type Json } from "@/lib/platform/json";

function whatItIs(document: Json): string | null {
  if (document === null) return 'The file is empty. Give it a section, such as "customers".';
  if (!isObject(document)) return 'A configuration is a mapping of sections, such as "apps" and "customers".';
  if (document.openapi ?? document.swagger)
    return "This is an OpenAPI document. Connect it in the console, or with `countersign connect`.";
  return document.contract ? 'This is a Contract. To apply it, make it an entry of the list "apps".' : null;
}

/** A file that is no configuration at all gets one fault, and not one for each of its keys. */
export function wrongFileFaults(document: Json): Issue[] {
  const message = whatItIs(document);
  return message ? [{ path: "", message }] : [];
}
