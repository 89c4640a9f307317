import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Checkbox, Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { keysOf } from "@/components/ui/keys-of";
import { FormError } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { visible } from "@/components/ui/visible-text";
import type { AttentionStep } from "@/lib/plans/views/attention";
import { titleOf } from "./concerns";
import { useStepCommands } from "./use-step-commands";

const OUTCOMES = { applied: "It was applied", not_applied: "It was not applied" };

export function SettleDialog({ step, onClose }: { step: AttentionStep; onClose: () => void }): ReactNode {
  const commands = useStepCommands(step);
  const [outcome, setOutcome] = useState<keyof typeof OUTCOMES>();
  const settle = useMutation({
    async mutationFn(values: FormData) {
      if (!outcome) return;
      await commands.settle({ outcome, comment: String(values.get("comment")) });
      if (!values.has("again")) return toast.success(`Settled as ${outcome.replace("_", " ")}.`);
      // The Step has left the list by now, and this dialog with it.
      await commands.proposeAgain().catch((error) => toast.error(`Settled, but not proposed again. ${error.message}`));
    },
    onSuccess: onClose,
  });
  return (
    <Dialog open onOpenChange={onClose} title="Settle this Step" description={visible(titleOf(step))}>
      <Form onSubmit={settle.mutate}>
        <fieldset className="flex flex-col gap-1">
          <legend className="mb-1 font-medium">What did you find in {step.app}?</legend>
          {keysOf(OUTCOMES).map((value) => (
            <Checkbox
              key={value}
              type="radio"
              name="outcome"
              required
              label={OUTCOMES[value]}
              onChange={() => setOutcome(value)}
            />
          ))}
        </fieldset>
        <Field label="Comment" hint="Optional. The agent and other reviewers can read it.">
          <Textarea name="comment" maxLength={5000} />
        </Field>
        {outcome === "not_applied" && (
          <Checkbox name="again" label="Propose the Plan's unapplied Steps again, for a new approval" />
        )}
        <FormError error={settle.error} />
        <DialogFooter>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={settle.isPending}>
            Settle
          </Button>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}
