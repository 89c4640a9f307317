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

/** Where a template stands. */
export type Place = { readonly connection: string; readonly header?: string };

/** No control character but a tab. */
export const HEADER_VALUE = /^[\t\P{Cc}]*$/u;

function valueFor(name: string, { principal, customer }: Partial<TemplateValues>, place: Place): string {
  const [subject, field = "", attribute = ""] = name.split(".");
  const holder = subject === "principal" ? principal : customer;
  const refusal = (fault: string, cure: string): MissingValue =>
    new MissingValue("forbidden", `Connection "${place.connection}" needs {${name}}, ${fault}. An owner must ${cure}.`);
  if (!holder) throw refusal("and this token has no customer", "issue a token for a customer");
  const value = String((field === "attributes" ? own(holder.attributes, attribute) : Reflect.get(holder, field)) ?? "");
  const who = (): string => (subject === "principal" ? `member ${principal?.email}` : `customer ${customer?.key}`);
  const what = (): string => (field === "attributes" ? `attribute "${attribute}"` : field);
  // An empty value is no lesser danger: to Gitea, an empty Sudo header means the administrator.
  if (value.trim() === "") throw refusal("which has no value", `set the ${what()} of ${who()}`);
  if (place.header === undefined || HEADER_VALUE.test(value)) return value;
  throw refusal(`which is not one line, for its header ${place.header}`, `correct the ${what()} of ${who()}`);
}

export function fillTemplate(template: string, values: TemplateValues, place: Place): string {
  return template.replace(PLACEHOLDER, (_, name: string) => valueFor(name, values, place));
}

export type TemplateFault = { subject: keyof TemplateValues; message: string };

/** Why a template cannot be filled. A placeholder about someone whom `values` leaves out is not judged. */
export function faultsOfTemplate(template: string, values: Partial<TemplateValues>, place: Place): TemplateFault[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(([, name = ""]) => {
    const subject = name.startsWith("principal.") ? "principal" : "customer";
    try {
      if (values[subject] !== undefined) valueFor(name, values, place);
      return [];
    } catch (error) {
      if (error instanceof MissingValue) return { subject, message: error.message };
      throw error;
    }
  });
}
