import { z } from "zod";
import { PERMISSIONS } from "@/lib/access/permissions";
import { loadApp } from "@/lib/bindings/contracts";
import { type App, type Operation, PROTOCOLS } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { bodyParams, paramsOf } from "@/lib/contract/template";
import { unique } from "@/lib/contract/values";
import type { Tables } from "@/lib/platform/database/tenant";
import { names } from "./listing";

export const appOutlineSchema = z.object({
  key: z.string(),
  name: z.string(),
  protocol: z.enum(PROTOCOLS),
  context: names.describe('What each Connection must give: "region", or "legalEntity.public_id" for a field of one.'),
  parent_params: names.describe("What a Connection may fix."),
  operations: names,
});
export type AppOutline = z.output<typeof appOutlineSchema>;

export const permissionViewSchema = z.object({
  name: z.string(),
  app: z.string().nullable().describe("The name of the App that declares it. Null for the gateway's own."),
});
export type PermissionView = z.output<typeof permissionViewSchema>;

async function loadApps(db: Tables): Promise<App[]> {
  const rows = await db.app.findMany({ where: { removedAt: null }, orderBy: { key: "asc" } });
  return Promise.all(rows.map((row) => loadApp(db, row)));
}

function operationsOf(app: App): Operation[] {
  return [...app.resources.values()].flatMap(supportedOperations);
}

function outlineOf(app: App): AppOutline {
  const operations = operationsOf(app);
  const params = operations.flatMap(({ path, tool, addressFields }) =>
    tool ? bodyParams(addressFields) : paramsOf(path),
  );
  const context = app.context.flatMap((name) => {
    const fields = params.flatMap((param) => (param.name === name && param.field ? `${name}.${param.field}` : []));
    return fields.length > 0 ? unique(fields) : name;
  });
  return {
    key: app.key,
    name: app.name,
    protocol: app.protocol,
    context,
    parent_params: unique(operations.flatMap(({ parentParams }) => parentParams)),
    operations: operations.map(({ name }) => name),
  };
}

export async function listAppOutlines(db: Tables): Promise<AppOutline[]> {
  return (await loadApps(db)).map(outlineOf);
}

export async function listPermissions(db: Tables): Promise<PermissionView[]> {
  const declared = (await loadApps(db)).flatMap((app) => {
    const needed = [
      ...[...app.resources.values()].flatMap(({ readPermissions }) => readPermissions),
      ...operationsOf(app).flatMap(({ permissions }) => permissions),
      ...(app.navigationPermission ? [app.navigationPermission] : []),
    ];
    return unique(needed)
      .sort()
      .map((name) => ({ name, app: app.name }));
  });
  return [...PERMISSIONS.map((name) => ({ name, app: null })), ...declared];
}
