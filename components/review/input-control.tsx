import type { KeyboardEvent, ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { Input, Select, Textarea } from "@/components/ui/field";
import { visible } from "@/components/ui/visible-text";
import type { Json } from "@/lib/platform/json";
import { type Edited, type Shape, Typed } from "./input-shape";

type Props = { shape: Shape; value: Edited; onChange: (value: Edited) => void };

function wordFor(choice: Json): string {
  return typeof choice === "boolean" ? (choice ? "Yes" : "No") : visible(String(choice ?? "None"));
}

/** The control for a value that has no parts. */
export function InputControl({ shape, value, onChange }: Props): ReactNode {
  const { control } = shape;
  if (control === "choice") {
    return (
      <Select value={JSON.stringify(value)} onChange={(event) => onChange(JSON.parse(event.target.value))}>
        {shape.choices.map((choice) => (
          <option key={JSON.stringify(choice)} value={JSON.stringify(choice)}>
            {wordFor(choice)}
          </option>
        ))}
      </Select>
    );
  }
  const written = control === "json" ? JSON.stringify(value, null, 2) : String(value ?? "");
  const props = {
    value: value instanceof Typed ? value.text : written,
    onChange({ target: { value: text } }: { target: { value: string } }): void {
      if (text === "" && shape.nullable && control !== "json") onChange(null);
      else onChange(control === "number" || control === "json" ? new Typed(control, text) : text);
    },
    onKeyDown(event: KeyboardEvent<HTMLInputElement | HTMLTextAreaElement>): void {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit();
    },
  };
  if (control === "number") return <Input inputMode="decimal" {...props} />;
  if (control === "date") return <Input type="date" {...props} />;
  return (
    <Textarea
      rows={1}
      className={cn("field-sizing-content max-h-72 resize-none", control === "json" && "font-mono")}
      {...props}
    />
  );
}
