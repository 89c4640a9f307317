import type { ComponentProps, ReactNode } from "react";
import { When } from "@/components/listing/cells";
import { Badge } from "@/components/ui/badge";
import { Field, Select } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { useNow } from "@/components/ui/relative-time";

export const USUAL_DAYS = "90";

/** The `expires_in` for what a LifetimeField holds. */
export function expiresIn(days: string): number | null {
  return days ? Number(days) * 24 * 60 * 60 : null;
}

export function LifetimeField(props: ComponentProps<"select">): ReactNode {
  return (
    <Field label="Expires">
      <Select {...props}>
        {[1, 7, 30, 90, 365].map((days) => (
          <option key={days} value={days}>
            In {plural(days, "day")}
          </option>
        ))}
        <option value="">Never</option>
      </Select>
    </Field>
  );
}

export function Expiry({ time }: { time: string | null }): ReactNode {
  const now = useNow();
  return time && Date.parse(time) <= now ? <Badge tone="warning">Expired</Badge> : <When time={time} />;
}
