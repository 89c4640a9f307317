import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { Field, Input, Select } from "@/components/ui/field";
import { unique } from "@/lib/contract/values";
import { stdioNameOf } from "@/lib/upstream/address";

export const isStdio = (address: string): boolean => stdioNameOf(address) !== null;

type Props = { value: string; onChange: (address: string) => void; error: string | undefined };

/** An MCP server's address, or one of the stdio servers that the operator offers this tenant. */
export function ServerAddress({ value, onChange, error }: Props): ReactNode {
  const { api, can } = useTenant();
  const offered = useApi(api("GET /stdio-servers"), { enabled: can("config.apply") }).data?.servers ?? [];
  // The operator may have withdrawn the one that a Connection names.
  const [first] = useState(value);
  const choices = unique([...offered.map((name) => `stdio:${name}`), ...[first].filter(isStdio)]);
  const chosen = choices.includes(value) ? value : "";
  return (
    <>
      {choices.length > 0 && (
        <Field label="Server" error={chosen ? error : undefined}>
          <Select value={chosen} onChange={({ target }) => onChange(target.value)}>
            <option value="">At an address</option>
            {choices.map((address) => (
              <option key={address} value={address}>
                {stdioNameOf(address)}, which the gateway runs
              </option>
            ))}
          </Select>
        </Field>
      )}
      {!chosen && (
        <Field label="Address of the MCP server" hint="The whole address, as an MCP client takes it." error={error}>
          <Input
            required
            inputMode="url"
            spellCheck={false}
            autoCapitalize="none"
            placeholder="https://app.example.com/mcp"
            value={value}
            onChange={({ target }) => onChange(target.value)}
          />
        </Field>
      )}
    </>
  );
}
