import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ApiError } from "@/components/api/client";
import { FormDialog } from "@/components/forms/form-dialog";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { visible } from "@/components/ui/visible-text";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { segmentsOf } from "@/lib/contract/values";
import type { ReferencedNames, ReviewStep } from "@/lib/plans/views/schemas";
import { type OperationView, recordName } from "@/lib/plans/words/step-words";
import { type JsonObject, own } from "@/lib/platform/json";
import { Fields, type InputForm } from "./input-form";
import { type Edited, shapeOf, toJson } from "./input-shape";
import type { Reviewing } from "./use-reviewing";

export function isEditable({ input }: ReviewStep, operation: OperationView | undefined): boolean {
  return input !== null && Object.keys(input).length + propertiesOf(operation?.input_schema ?? null).length > 0;
}

type Props = {
  step: ReviewStep;
  operation: OperationView | undefined;
  names: ReferencedNames["names"] | undefined;
  reviewing: Reviewing;
  onClose: () => void;
};

export function EditStep({ step, operation, names = {}, reviewing, onClose }: Props): ReactNode {
  const [input, setInput] = useState<Edited>(step.input ?? {});
  const [unreadable, setUnreadable] = useState<ReadonlyMap<string, string>>(new Map());
  const [comment, setComment] = useState("");
  const save = useMutation({
    mutationFn: (edited: JsonObject) => reviewing.replaceInput(step.index, edited, comment),
    onSuccess: onClose,
  });

  const root = operation?.input_schema ?? {};
  const shape = shapeOf(root, root, input);
  const issues = save.error instanceof ApiError ? save.error.issues : [];
  const form: InputForm = {
    root,
    labelAt: (path) => own(operation?.labels ?? {}, segmentsOf(path).join(".")),
    namesAt: (path) => own(names, segmentsOf(path)[0] ?? ""),
    faultAt: (path) => unreadable.get(path) ?? issues.find((issue) => issue.path === `/steps/0/input${path}`)?.message,
  };

  function submit(): void {
    const faults = new Map<string, string>();
    const edited = toJson(input, faults) as JsonObject;
    setUnreadable(faults);
    if (faults.size === 0) save.mutate(edited);
  }

  return (
    <FormDialog
      title={`Edit “${visible(recordName(step))}”`}
      description="The agent sees your edit. Any approvals so far are cleared."
      action="Save edit"
      change={save}
      onSubmit={submit}
      onClose={onClose}
    >
      {shape.control === "fields" && <Fields shape={shape} form={form} path="" value={input} onChange={setInput} />}
      <Field label="Note for the agent" className="border-t pt-4">
        <Input value={comment} placeholder="Optional" onChange={(event) => setComment(event.target.value)} />
      </Field>
      {reviewing.changed && (
        <Notice
          tone="warning"
          role="alert"
          title="Someone else has edited this Plan. Close this form and look again."
        />
      )}
    </FormDialog>
  );
}
