import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Names } from "@/components/diff/value";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { humanize } from "@/components/ui/format";
import { visible } from "@/components/ui/visible-text";
import { filterKeys } from "@/lib/contract/values";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { InputControl } from "./input-control";
import { blankOf, type Edited, type Shape, shapeOf, Typed } from "./input-shape";

/** What holds throughout one form. Labels and names go by the JSON Pointer of their field. */
export type InputForm = {
  root: JsonObject;
  labelAt: (path: string) => string | undefined;
  namesAt: (path: string) => Names | undefined;
  faultAt: (path: string) => string | undefined;
};

type Place = { form: InputForm; path: string; value: Edited; onChange: (value: Edited) => void };

function Remove({ label, onClick }: { label: string; onClick: () => void }): ReactNode {
  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label={label}
      className="absolute top-0 right-0 size-6 max-sm:size-6"
      onClick={onClick}
    >
      <X />
    </Button>
  );
}

/** An object's fields: those that are sent, and a choice of those that could be. */
export function Fields({
  shape,
  form,
  path,
  value,
  onChange,
}: Place & { shape: Shape & { control: "fields" } }): ReactNode {
  const sent: Record<string, Edited> = isObject(value) ? value : {};
  const unsent = Object.keys(shape.properties).filter((name) => !Object.hasOwn(sent, name));
  const labelOf = (name: string): string => visible(form.labelAt(path + pointer(name)) ?? humanize(name));
  return (
    <>
      {Object.entries(sent).map(([name, part]) => (
        <div key={name} className="relative">
          <Part
            label={labelOf(name)}
            schema={own(shape.properties, name)}
            {...{ form, path: path + pointer(name), value: part }}
            onChange={(changed) => onChange({ ...sent, [name]: changed })}
          />
          {!shape.required.includes(name) && (
            <Remove
              label={`Do not send ${labelOf(name)}`}
              onClick={() => onChange(filterKeys(sent, (key) => key !== name))}
            />
          )}
        </div>
      ))}
      {unsent.length > 0 && (
        <Select
          aria-label="Add a field"
          className="self-start"
          value=""
          onChange={({ target }) =>
            onChange({ ...sent, [target.value]: blankOf(form.root, own(shape.properties, target.value)) })
          }
        >
          <option value="">Add a field…</option>
          {unsent.map((name) => (
            <option key={name} value={name}>
              {labelOf(name)}
            </option>
          ))}
        </Select>
      )}
    </>
  );
}

function Items({
  label,
  schema,
  form,
  path,
  value,
  onChange,
}: Place & { label: string; schema: Json | undefined }): ReactNode {
  const items = Array.isArray(value) ? value : [];
  return (
    <>
      {items.map((item, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an item that is being typed has no identity but its place
        <div key={at} className="relative pr-8 [&>*>:is(label,legend)]:sr-only [&>button]:top-1">
          <Part
            label={`${label}, item ${at + 1}`}
            {...{ schema, form, path: path + pointer(at), value: item }}
            onChange={(changed) => onChange(items.with(at, changed))}
          />
          <Remove label={`Remove item ${at + 1} of ${label}`} onClick={() => onChange(items.toSpliced(at, 1))} />
        </div>
      ))}
      <Button
        size="sm"
        className="self-start"
        aria-label={`Add to ${label}`}
        onClick={() => onChange([...items, blankOf(form.root, schema)])}
      >
        <Plus />
        Add
      </Button>
    </>
  );
}

function Part({ label, schema, ...place }: Place & { label: string; schema: Json | undefined }): ReactNode {
  const { form, path, value, onChange } = place;
  const shape = shapeOf(form.root, schema, value);
  const fault = form.faultAt(path);
  if (shape.control !== "list" && shape.control !== "fields") {
    const name = own(form.namesAt(path) ?? {}, value instanceof Typed ? value.text : String(value));
    return (
      <Field label={label} hint={name ? visible(name) : shape.description} error={fault}>
        <InputControl shape={shape} value={value} onChange={onChange} />
      </Field>
    );
  }
  return (
    <fieldset aria-invalid={fault ? true : undefined} className="min-w-0">
      <legend className="mb-1.5 font-medium">{label}</legend>
      <div className="flex flex-col gap-2 border-l-2 pl-3">
        {shape.control === "list" ? (
          <Items label={label} schema={shape.items} {...place} />
        ) : (
          <Fields shape={shape} {...place} />
        )}
      </div>
      {(fault ?? shape.description) && (
        <p className={`mt-1.5 text-xs ${fault ? "text-danger" : "text-muted"}`}>{fault ?? shape.description}</p>
      )}
    </fieldset>
  );
}
