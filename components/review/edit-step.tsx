import { useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { issueAt } from "@/components/api/client";
import { type OperationView, recordName } from "@/components/plans/step-words";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { humanize } from "@/components/ui/format";
import { FormError, Notice } from "@/components/ui/notice";
import { visible } from "@/components/ui/visible-text";
import type { ReviewStep } from "@/lib/plans/view-schemas";
import { pointer } from "@/lib/platform/errors";
import { type Json, own } from "@/lib/platform/json";
import { type InputField, inputFields, textOf, valueOfText } from "./input-fields";
import type { Reviewing } from "./use-reviewing";

export function isEditable(step: ReviewStep, operation: OperationView | undefined): boolean {
  return step.input !== null && inputFields(operation?.input_schema ?? {}, step.input).length > 0;
}

const EXPECTED = {
  choice: "Choose a value.",
  number: "Enter a number.",
  json: "Enter valid JSON.",
  text: "Enter a text.",
};

type Props = { step: ReviewStep; operation: OperationView | undefined; reviewing: Reviewing; onClose: () => void };

export function EditStep({ step, operation, reviewing, onClose }: Props): ReactNode {
  const input = step.input ?? {};
  const fields = inputFields(operation?.input_schema ?? {}, input);
  const labelOf = ({ name }: InputField): string => visible(own(operation?.labels ?? {}, name) ?? humanize(name));
  const [names, setNames] = useState(Object.keys(input));
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const [unreadable, setUnreadable] = useState<readonly string[]>([]);
  const [comment, setComment] = useState("");
  const save = useMutation({
    mutationFn: (entries: [string, Json][]) => reviewing.replaceInput(step.index, Object.fromEntries(entries), comment),
    onSuccess: onClose,
  });

  const sent = names.flatMap((name) => fields.find((field) => field.name === name) ?? []);
  const unsent = fields.filter((field) => !sent.includes(field));

  function submit(): void {
    // A field that was not touched is sent as the agent wrote it: a control would change its line endings.
    const entries = sent.map((field): [string, Json | undefined] => {
      const isKept = !typed.has(field.name) && Object.hasOwn(input, field.name);
      return [field.name, isKept ? input[field.name] : valueOfText(field, typed.get(field.name) ?? "")];
    });
    setUnreadable(entries.filter(([, value]) => value === undefined).map(([name]) => name));
    if (entries.every((entry): entry is [string, Json] => entry[1] !== undefined)) save.mutate(entries);
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Edit “${visible(recordName(step))}”`}
      description="The agent sees your edit. Any approvals so far are cleared."
    >
      <Form onSubmit={submit}>
        {sent.map((field) => (
          <div key={field.name} className="relative">
            <Field
              label={labelOf(field)}
              hint={field.description}
              error={
                unreadable.includes(field.name)
                  ? EXPECTED[field.control]
                  : issueAt(save.error, pointer("steps", 0, "input", field.name))
              }
            >
              <Control
                field={field}
                original={textOf(field, own(input, field.name))}
                typed={typed.get(field.name)}
                onChange={(text) => setTyped(new Map(typed).set(field.name, text))}
              />
            </Field>
            {!field.required && (
              <Button
                variant="ghost"
                size="icon"
                aria-label={`Do not send ${labelOf(field)}`}
                className="absolute -top-1 right-0 size-6 max-sm:size-6"
                onClick={() => setNames(names.filter((name) => name !== field.name))}
              >
                <X />
              </Button>
            )}
          </div>
        ))}
        {unsent.length > 0 && (
          <Select
            aria-label="Add a field"
            className="self-start"
            value=""
            onChange={(event) => setNames([...names, event.target.value])}
          >
            <option value="">Add a field…</option>
            {unsent.map((field) => (
              <option key={field.name} value={field.name}>
                {labelOf(field)}
              </option>
            ))}
          </Select>
        )}
        <Field label="Note for the agent" className="border-t pt-4">
          <Input value={comment} placeholder="Optional" onChange={(event) => setComment(event.target.value)} />
        </Field>
        {reviewing.changed ? (
          <Notice
            tone="warning"
            role="alert"
            title="Someone else has edited this Plan. Close this form and look again."
          />
        ) : (
          <FormError error={save.error} />
        )}
        <DialogFooter>
          <Button onClick={onClose}>Discard</Button>
          <Button type="submit" variant="primary" disabled={reviewing.changed} busy={save.isPending}>
            Save edit
          </Button>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}

type ControlProps = {
  field: InputField;
  original: string;
  typed: string | undefined;
  onChange: (text: string) => void;
};

function Control({ field, original, typed, onChange }: ControlProps): ReactNode {
  const props = {
    value: typed ?? original,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  if (field.control === "number") return <Input inputMode="decimal" {...props} />;
  if (field.control !== "choice") {
    return (
      <Textarea
        rows={1}
        className={`field-sizing-content max-h-72 ${field.control === "json" ? "font-mono" : ""}`}
        {...props}
      />
    );
  }
  return (
    <Select {...props}>
      <option value="" disabled>
        Choose…
      </option>
      {field.choices.map((choice) => (
        <option key={textOf(field, choice)} value={textOf(field, choice)}>
          {typeof choice === "boolean" ? (choice ? "Yes" : "No") : String(choice ?? "None")}
        </option>
      ))}
    </Select>
  );
}
