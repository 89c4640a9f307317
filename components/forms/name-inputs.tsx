import type { ComponentProps, ReactNode } from "react";
import { noteOn } from "@/components/health/health";
import { SuggestInput } from "./suggest-input";
import { useConnectionMatches, useCustomerSuggestions, useMemberSuggestions } from "./use-suggestions";

// Inputs that search the server as one types, since a tenant may have thousands of each.

type Props = ComponentProps<"input"> & { value: string };

export function CustomerInput(props: Props): ReactNode {
  return <SuggestInput suggestions={useCustomerSuggestions(props.value)} {...props} />;
}

export function MemberInput(props: Props): ReactNode {
  return <SuggestInput inputMode="email" suggestions={useMemberSuggestions(props.value)} {...props} />;
}

export function ConnectionInput({ app, ...props }: Props & { app?: string }): ReactNode {
  const matches = useConnectionMatches(props.value, app);
  const suggestions = matches.map((each) => ({ value: each.name, label: noteOn(each) }));
  return <SuggestInput suggestions={suggestions} {...props} />;
}
