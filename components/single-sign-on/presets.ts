import type { Provider } from "@/lib/access/sso/provider";

export type Preset = { issuer: string; advice: string; settings: Partial<Provider> };

export const USUAL = { scopes: ["email", "profile"], verified_claim: "email_verified", groups_claim: "groups" };

/** By the provider's name. `issuer` shows the form of its address. */
export const PRESETS: Readonly<Record<string, Preset>> = {
  Google: {
    issuer: "https://accounts.google.com",
    advice: "Google sends no groups, so add each person as a member first.",
    settings: { ...USUAL, issuer: "https://accounts.google.com" },
  },
  Entra: {
    issuer: "https://login.microsoftonline.com/TENANT-ID/v2.0",
    advice:
      "Add the optional claims email and xms_edov to the ID token, or list your domains below. Send only the groups that are assigned to the application, and name them here by their object ids.",
    settings: { ...USUAL, verified_claim: "xms_edov" },
  },
  Okta: {
    issuer: "https://YOUR-ORG.okta.com",
    advice: "Set a groups claim filter on the application, or no groups are sent.",
    settings: { ...USUAL, scopes: [...USUAL.scopes, "groups"] },
  },
  Keycloak: {
    issuer: "https://HOST/realms/REALM",
    advice: "Add a Group Membership mapper with the claim name groups, or no groups are sent.",
    settings: USUAL,
  },
  Authentik: {
    issuer: "https://HOST/application/o/SLUG/",
    advice: "Authentik calls no address verified, so list your domains below.",
    settings: USUAL,
  },
};
