/** A column that holds a time is named so. */
const TIME = /(At|Until)$/;

/** A row that a statement gave as JSON, as Prisma would give it. One statement can give rows of many tables so. */
export function rowFromJson<Row extends object | null>(row: Row): Row {
  for (const [name, value] of Object.entries(row ?? {}))
    if (typeof value === "string" && TIME.test(name)) Object.assign(row ?? {}, { [name]: new Date(value) });
  return row;
}
