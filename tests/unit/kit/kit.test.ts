import { defineAction, defineApp, defineResource } from "countersign/kit";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { listQuery } from "@/lib/connectors/http/request";
import { checkOperationInput } from "@/lib/contract/records/input";
import { compiled, operationOf, resourceOf } from "../contract/fixtures";

const stage = z.enum(["lead", "client"]);
const newContact = z.strictObject({ name: z.string().min(1), site: z.hostname(), born: z.iso.date().optional() });

const contract = defineApp({
  key: "crm",
  name: "CRM",
  routes: [
    { method: "GET", path: "/contacts", controller: "ContactController" },
    { method: "POST", path: "/contacts", controller: "ContactController" },
    { method: "GET", path: "/contacts/{contact:id}", controller: "ContactController" },
    { method: "PATCH", path: "/contacts/{contact:id}", controller: "ContactController" },
  ],
  resources: [
    defineResource({
      key: "contact",
      model: "Contact",
      permissions: { read: "crm.contact.read", create: "crm.contact.write", update: "crm.contact.write" },
      record: z.object({
        id: z.int(),
        name: z.string().meta({ title: "Name", description: "As printed on letters." }),
        stage,
        seen_at: z.iso.datetime().nullable(),
      }),
      fields: { seen_at: { volatile: true }, portal_key: { hidden: true } },
      display_field: "name",
      create: newContact,
      update: newContact.partial(),
      list: { filters: { stage: { schema: stage } } },
      actions: [
        defineAction({
          key: "promote",
          permission: "crm.contact.promote",
          method: "POST",
          path: "/contacts/{contact:id}/promote",
          input: z.strictObject({ note: z.string() }),
          sets: { stage: "client" },
          effect: "reconcilable",
        }),
      ],
    }),
  ],
});

describe("the kit", () => {
  const contact = resourceOf(compiled(contract), "contact");

  it("gives plain JSON", () => {
    expect(contract).toStrictEqual(JSON.parse(JSON.stringify(contract)));
  });

  it("takes fields from the record's schema, and lays the author's word over them", () => {
    expect(contract.resources?.[0]?.descriptor.fields).toEqual({
      id: { type: "integer" },
      name: { type: "string", label: "Name", description: "As printed on letters." },
      stage: { type: "string", enum: ["lead", "client"] },
      seen_at: { type: "string", format: "date-time", nullable: true, volatile: true },
      portal_key: { hidden: true },
    });
  });

  it("gives schemas that the gateway enforces, also for a format that zod spells with lookahead", () => {
    const create = operationOf(contact, "create");
    expect(checkOperationInput(contact, create, { name: "Ada", site: "ada.example", born: "1990-02-28" }).ok).toBe(
      true,
    );
    expect(checkOperationInput(contact, create, { name: "Ada", site: "not a host" })).toMatchObject({
      issues: [{ path: "/site" }],
    });
    expect(checkOperationInput(contact, operationOf(contact, "promote"), {})).toMatchObject({
      issues: [{ path: "/note" }],
    });
    expect(() => listQuery(contact, { filter: { stage: "cold" } })).toThrow("Valid choices: lead, client.");
  });
});
