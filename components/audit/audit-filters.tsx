import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Input, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { VisibleText } from "@/components/ui/visible-text";
import { COMMON_TYPES, typeName } from "./event-words";
import { type Filters, SUBJECTS, WITHOUT_CALLS } from "./filters";

type Props = { filters: Filters; onChange: (changes: Partial<Filters>) => void };

export function AuditFilters({ filters, onChange }: Props): ReactNode {
  const [subject, setSubject] = useState("actor");
  const [value, setValue] = useState("");
  const types = new Set([...COMMON_TYPES, filters.type].filter((type) => type && type !== WITHOUT_CALLS));

  function add(): void {
    onChange({ [subject]: value.trim() });
    setValue("");
  }

  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap gap-2">
        <Select
          aria-label="Type of event"
          className="max-sm:w-full"
          value={filters.type}
          onChange={(event) => onChange({ type: event.target.value })}
        >
          <option value="">All events</option>
          <option value={WITHOUT_CALLS}>All but calls</option>
          {[...types].map((type) => (
            <option key={type} value={type}>
              {typeName(type)}
            </option>
          ))}
        </Select>
        <Form onSubmit={add} className="flex-1 basis-72 flex-row gap-2">
          <Select
            aria-label="Filter by"
            className="shrink-0"
            value={subject}
            onChange={(event) => setSubject(event.target.value)}
          >
            {SUBJECTS.map(({ name, label }) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </Select>
          <Input
            required
            aria-label="Exact value"
            placeholder="is exactly…"
            value={value}
            onChange={(event) => setValue(event.target.value)}
          />
          <Button type="submit">Filter</Button>
        </Form>
        <div className="flex min-w-0 items-center gap-2 text-muted max-sm:w-full">
          <Input
            type="date"
            aria-label="From"
            defaultValue={filters.from}
            onChange={(event) => onChange({ from: event.target.value })}
          />
          to
          <Input
            type="date"
            aria-label="To"
            defaultValue={filters.to}
            onChange={(event) => onChange({ to: event.target.value })}
          />
        </div>
      </div>
      <ul aria-label="Filters" className="flex flex-wrap gap-1.5 empty:hidden">
        {SUBJECTS.filter(({ name }) => filters[name]).map(({ name, label }) => (
          <li key={name} className="flex max-w-full items-center gap-1.5 rounded-md bg-hover pl-2">
            <span className="text-muted">{label}</span>
            <span className="truncate">
              <VisibleText text={filters[name]} />
            </span>
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Remove the filter by ${label}`}
              onClick={() => onChange({ [name]: "" })}
            >
              <X />
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}
