import type { ChangeEvent, ReactNode } from "react";
import { SuggestInput } from "@/components/forms/suggest-input";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import type { Control } from "./controls";

const EXAMPLE_ITEMS =
  '[{"resource": "notes.note", "operation": "update", "ids": ["7", "8"], "input": {"title": "New"}}]';

type Props = { control: Control; text: string; error: string | undefined; onChange: (text: string) => void };

function Entry({ control, text, onChange }: Props): ReactNode {
  const props = { value: text, onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.target.value) };
  if (control.suggestions)
    return <SuggestInput suggestions={control.suggestions.map((value) => ({ value }))} {...props} />;
  switch (control.control) {
    case "choice":
      return (
        <Select {...props}>
          <option value="">{control.choices.length > 0 ? "" : "There is none for this tool"}</option>
          {control.choices.map((choice) => (
            <option key={JSON.stringify(choice)} value={JSON.stringify(choice)}>
              {String(choice)}
            </option>
          ))}
        </Select>
      );
    case "json": {
      const isItems = control.at === "/items";
      const look = { rows: isItems ? 8 : 1, placeholder: isItems ? EXAMPLE_ITEMS : "JSON" };
      return <Textarea spellCheck={false} className="min-h-8 font-mono text-xs" {...look} {...props} />;
    }
    case "number":
      return <Input inputMode="decimal" autoComplete="off" {...props} />;
    case "text":
      // Only an input's values can be text of several lines.
      return control.path[0] === "input" ? (
        <Textarea rows={1} className="field-sizing-content" {...props} />
      ) : (
        <Input autoComplete="off" {...props} />
      );
  }
}

export function ArgumentField(props: Props): ReactNode {
  const { path, required, description } = props.control;
  const label = (
    <>
      <span className="wrap-anywhere font-mono text-xs">{path.join(".")}</span>
      {required && <span className="font-normal text-muted text-xs"> required</span>}
    </>
  );
  return (
    <Field label={label} hint={description} error={props.error} className="wrap-anywhere gap-1">
      <Entry {...props} />
    </Field>
  );
}
