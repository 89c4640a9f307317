import type { Member } from "@/lib/access/member";
import { Problem } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import type { Customer } from "./caller";

/** All that a template can draw on. Nothing of it comes from the agent. */
export type TemplateValues = { readonly principal: Member; readonly customer: Customer | null };

const PLACEHOLDER = /\{\s*(\w+\.[\w.-]+)\s*\}/g;
const KNOWN = /^(principal\.(id|email)|customer\.(key|name)|(principal|customer)\.attributes\.[\w-]+)$/;

export const TEMPLATE_CHOICES =
  "{principal.email}, {principal.id}, {principal.attributes.NAME}, {customer.key}, {customer.name} or {customer.attributes.NAME}";

export function hasPlaceholder(template: string): boolean {
  return template.search(PLACEHOLDER) >= 0;
}

export function hasOnlyKnownPlaceholders(template: string): boolean {
  return [...template.matchAll(PLACEHOLDER)].every(([, name = ""]) => KNOWN.test(name));
}

/** A template of a Connection cannot be filled for this caller. */
export class MissingValue extends Problem {}

function valueFor(name: string, { principal, customer }: TemplateValues): string {
  const [subject, field = "", attribute = ""] = name.split(".");
  const holder = subject === "principal" ? principal : customer;
  if (!holder) {
    const cure = "An owner must issue a token for a customer.";
    throw new MissingValue("forbidden", `The Connection needs {${name}}, and this token has no customer. ${cure}`);
  }
  const value = String((field === "attributes" ? own(holder.attributes, attribute) : Reflect.get(holder, field)) ?? "");
  // An empty value is no lesser danger: to Gitea, an empty Sudo header means the administrator.
  if (value.trim() !== "") return value;
  const who = subject === "principal" ? `member ${principal.email}` : `customer ${customer?.key}`;
  const cure = `An owner must set the attribute "${attribute}" of ${who}.`;
  throw new MissingValue("forbidden", `The Connection needs {${name}}, which has no value. ${cure}`);
}

export function fillTemplate(template: string, values: TemplateValues): string {
  return template.replace(PLACEHOLDER, (_, name: string) => valueFor(name, values));
}
