import { useIsFetching, useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { Button } from "@/components/ui/button";
import { Checkbox, Field, Select, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import type { Playground } from "@/lib/catalog/playground";
import { isWithin } from "@/lib/contract/values";
import { isObject, type Json, own } from "@/lib/platform/json";
import { ArgumentField } from "./argument-field";
import { argumentsOf, controlsFor, faultOf, jsonOrText, syntaxFault, type Texts, textsOf } from "./controls";
import { Outcome } from "./outcome";
import { pretty } from "./snippets";
import { type Caller, useCallTool, useLookup } from "./use-tools";

type Props = { caller: Caller; tool: Playground["tools"][number]; tools: Playground["tools"] };

const TOO_MUCH =
  "The form has no place for some of this, so it stays as JSON. Empty it to go back to the form as it was.";

export function ToolForm({ caller, tool, tools }: Props): ReactNode {
  const [filters, change] = useUrlFilters({ tool: "", resource: "" });
  const [texts, setTexts] = useState<Texts>({ "/resource": filters.resource });
  const [raw, setRaw] = useState<string | null>(null);
  const [rawFault, setRawFault] = useState<string>();
  const [hasTried, setTried] = useState(false);
  const callTool = useCallTool(caller);
  // An answer is dropped when its key changes.
  const call = useMutation({ mutationKey: [caller, tool.name], mutationFn: (args: Json) => callTool(tool.name, args) });

  const typed = raw === null ? null : jsonOrText(raw);
  const resource = isObject(typed) && typeof typed.resource === "string" ? typed.resource : (texts["/resource"] ?? "");
  const listed = useLookup(caller, "data_catalog", { limit: 500 });
  const resources = listed?.resources.map((entry) => entry.resource) ?? [];
  const description = useLookup(caller, "data_describe", resources.includes(resource) ? { resource } : null);
  const isLookingUp = useIsFetching({ queryKey: ["playground"] }) > 0;
  const controls = controlsFor(tool, { resources, description }, texts);
  const args = raw === null ? argumentsOf(controls, texts) : typed;

  function submit(): void {
    const fault = raw === null ? controls.map((each) => faultOf(each, texts)).find(Boolean) : syntaxFault(raw);
    setTried(fault !== undefined);
    setRawFault(raw === null ? undefined : fault);
    if (fault) call.reset();
    else call.mutate(args);
  }

  function backToForm(json: string): void {
    const said = json.trim() === "" ? texts : isObject(typed) && textsOf(tool, { resources, description }, typed);
    setRawFault(said ? undefined : (syntaxFault(json) ?? TOO_MUCH));
    if (!said) return;
    setTexts(said);
    change({ resource: said["/resource"] ?? "" });
    setRaw(null);
  }

  function type(at: string, text: string): void {
    setTexts({ ...texts, [at]: text });
    if (at === "/resource") change({ resource: text });
  }

  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[22rem_minmax(0,1fr)]">
      <Form aria-label="Arguments" className="gap-3" onSubmit={() => call.isPending || submit()}>
        <Field label="Tool" hint={tool.description}>
          <Select value={tool.name} onChange={(event) => change({ tool: event.target.value })}>
            {tools.map(({ name, title }) => (
              <option key={name} value={name}>
                {name} · {title}
              </option>
            ))}
          </Select>
        </Field>
        {raw === null ? (
          controls.map((control) => (
            <ArgumentField
              key={control.at}
              control={control}
              text={own(texts, control.at) ?? ""}
              error={
                (hasTried && faultOf(control, texts)) ||
                call.data?.problem?.issues?.find(({ path }) => isWithin(path, control.at))?.message
              }
              onChange={(text) => type(control.at, text)}
            />
          ))
        ) : (
          <Field label="Arguments as JSON" error={rawFault}>
            <Textarea
              rows={12}
              spellCheck={false}
              className="font-mono text-xs"
              value={raw}
              onChange={(event) => {
                setRaw(event.target.value);
                setRawFault(undefined);
              }}
            />
          </Field>
        )}
        <div className="sticky bottom-0 flex items-center justify-between border-t bg-surface py-3">
          <Checkbox
            label="Edit as JSON"
            checked={raw !== null}
            disabled={raw !== null && isLookingUp}
            onChange={() => (raw === null ? setRaw(pretty(args)) : backToForm(raw))}
          />
          <Button type="submit" variant="primary" busy={call.isPending}>
            Call
          </Button>
        </div>
      </Form>
      <Outcome tool={tool.name} args={args} call={call} />
    </div>
  );
}
