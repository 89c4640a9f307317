import { KeyRound, LogOut, Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { ChangePassword } from "@/components/sign-in/change-password";
import { signOut } from "@/components/sign-in/sign-out";
import {
  DropdownMenu,
  MenuChoice,
  MenuChoices,
  MenuItem,
  MenuLabel,
  MenuSeparator,
} from "@/components/ui/dropdown-menu";
import { currentTheme, parseTheme, setTheme } from "./theme";

export const THEMES = [
  { theme: "system", label: "System", icon: Monitor },
  { theme: "light", label: "Light", icon: Sun },
  { theme: "dark", label: "Dark", icon: Moon },
] as const;

export function AccountMenu(): ReactNode {
  const { me, roles } = useTenant();
  const [changing, setChanging] = useState(false);
  const trigger = (
    <button
      type="button"
      aria-label={`${me.email}: account`}
      className="flex h-9 shrink-0 items-center gap-2 rounded-md px-1.5 hover:bg-hover"
    >
      <span
        aria-hidden
        className="grid size-5.5 shrink-0 place-items-center rounded-full bg-accent-soft font-semibold text-[11px] text-accent uppercase"
      >
        {me.email.charAt(0)}
      </span>
      <span className="truncate">{me.email}</span>
    </button>
  );
  return (
    <>
      <DropdownMenu trigger={trigger} align="start">
        <MenuLabel>Roles: {roles.join(", ") || "none"}</MenuLabel>
        <MenuSeparator />
        <ThemeChoices />
        <MenuSeparator />
        {me.has_password && (
          <MenuItem onSelect={() => setChanging(true)}>
            <KeyRound />
            Change password
          </MenuItem>
        )}
        <MenuItem onSelect={signOut}>
          <LogOut />
          Sign out
        </MenuItem>
      </DropdownMenu>
      {changing && <ChangePassword email={me.email} onClose={() => setChanging(false)} />}
    </>
  );
}

function ThemeChoices(): ReactNode {
  const [chosen] = useState(currentTheme);
  return (
    <MenuChoices aria-label="Theme" value={chosen} onValueChange={(value) => setTheme(parseTheme(value))}>
      {THEMES.map(({ theme, label, icon: Icon }) => (
        <MenuChoice key={theme} value={theme}>
          <Icon />
          {label}
        </MenuChoice>
      ))}
    </MenuChoices>
  );
}
