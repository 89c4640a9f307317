import type { Tables } from "@/lib/platform/database/tenant";
import type { EventFilters } from "./event-filters";
import { type EventView, eventViewSchema } from "./event-view";
import { type AuditReader, listEvents } from "./list-events";

const EVENTS_AT_ONCE = 2000;

const COLUMNS = eventViewSchema.keyof().options.flatMap((key) => (key === "actor" ? ["actor_kind", key] : [key]));

/** What makes a spreadsheet run a cell, also in full-width form and behind blanks that it would trim. */
const FORMULA = /^(?:[\t\r\n]|[\s\p{Cf}]*[=+\-@＝＋－＠])/u;

function csvLine(cells: readonly string[]): string {
  const quoted = cells.map((cell) => `"${FORMULA.test(cell) ? "'" : ""}${cell.replaceAll('"', '""')}"`);
  return `${quoted.join(",")}\r\n`;
}

function cellsOf({ actor, data, ...event }: EventView): string[] {
  const flat: Record<string, unknown> = { ...event, actor_kind: actor.kind, actor: actor.name };
  return COLUMNS.map((column) => (column === "data" ? JSON.stringify(data) : String(flat[column] ?? "")));
}

export const EXPORT_FORMATS = {
  jsonl: { contentType: "application/jsonl", head: "", lineOf: (event: EventView) => `${JSON.stringify(event)}\n` },
  csv: {
    contentType: "text/csv; charset=utf-8",
    // Without the byte order mark, Excel reads the file in its own code page.
    head: `\uFEFF${csvLine(COLUMNS)}`,
    lineOf: (event: EventView) => csvLine(cellsOf(event)),
  },
};

/** Newest first. A page is read only when the client has taken the last, so memory does not grow with the log. */
export async function* exportEvents(
  db: Tables,
  reader: AuditReader,
  filters: EventFilters,
  format: keyof typeof EXPORT_FORMATS,
): AsyncGenerator<string> {
  const { head, lineOf } = EXPORT_FORMATS[format];
  yield head;
  let cursor: string | undefined;
  do {
    const page = await listEvents(db, reader, { ...filters, limit: EVENTS_AT_ONCE, cursor });
    yield page.events.map(lineOf).join("");
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}
