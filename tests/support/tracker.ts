const text = { type: "string" };
const issue = "/issues/{issue:id}";
const items = { type: "array", items: { type: "object", properties: { id: { type: "integer" }, value: text } } };

/** An App that respells, merges, appends and leaves out, as trackers do. `fields` is laid over its fields. */
export function trackerContract(fields = {}) {
  const properties = {
    subject: text,
    budget: text,
    status_id: { type: "integer" },
    owner_id: { type: "integer" },
    custom_fields: items,
    notes: text,
    password: text,
  };
  const action = { permission: "shop.issue.update", method: "POST", path: `${issue}/reset` };
  const descriptor = {
    display_field: "subject",
    fields: {
      id: { type: "integer" },
      subject: text,
      budget: { compare: "number" },
      status_id: { read_at: "/status/id" },
      status_name: { read_at: "/status/name" },
      closed_on: { follows: ["status_id"] },
      owner_id: { references: "issue", read_at: "/owner/id", absent_when_unset: true, clear_with: "" },
      custom_fields: { merge_by: "id", compare: "trim", clear_with: "" },
      notes: { label: "Note", appends: true },
      password: { write_only: true },
      revision: { volatile: true },
      secret: { hidden: true },
      ...fields,
    },
    mutation: { update_input_schema: { type: "object", additionalProperties: false, properties } },
    actions: [{ key: "reset", ...action }],
  };
  const permissions = { read: "shop.issue.read", update: "shop.issue.update" };
  const operations = { list: { path: "/issues" }, detail: { path: issue }, update: { path: issue } };
  return { resources: [{ key: "issue", model: { name: "Issue" }, permissions, descriptor, operations }] };
}

/** The one issue of that App. `onWrite` runs after each write, for what else should change with it. */
export class Tracker {
  readonly issue: Record<string, unknown> = {
    id: 1,
    subject: "Broken lamp",
    budget: "100.00",
    priority: "Normal",
    status: { id: 1, name: "New" },
    closed_on: null,
    revision: 1,
  };
  readonly custom = [
    { id: 1, name: "Severity", value: "Low" },
    { id: 2, name: "Customer", value: "Acme" },
  ];
  readonly notes: string[] = [];
  onWrite = () => {};

  /** Answers a request. */
  readonly handle = ({ method, text: body }) => {
    if (method !== "GET") this.#write(JSON.parse(body || "{}"));
    return { body: { ...this.issue, custom_fields: this.custom } };
  };

  #write({ subject, budget, status_id, owner_id, custom_fields = [], notes }) {
    const { issue } = this;
    if (subject) issue.subject = subject;
    if (budget) issue.budget = Number(budget).toFixed(2);
    if (status_id) issue.status = { id: status_id, name: status_id === 1 ? "New" : "Closed" };
    if (status_id) issue.closed_on = status_id === 1 ? null : "2030-01-31";
    if (owner_id) issue.owner = { id: owner_id, name: `Owner ${owner_id}` };
    if (owner_id === "") delete issue.owner;
    for (const { id, value } of custom_fields) {
      const item = this.custom.find((each) => each.id === id);
      if (!item) this.custom.push({ id, name: `Field ${id}`, value });
      else if (value !== null) item.value = value.trim();
    }
    if (notes) this.notes.push(notes);
    issue.revision = Number(issue.revision) + 1;
    issue.secret = `secret ${issue.revision}`;
    this.onWrite();
  }
}
