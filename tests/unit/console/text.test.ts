import { expect, test } from "vitest";
import { visible } from "@/components/ui/visible-text";
import { localPath } from "@/lib/access/local-path";

test.each([
  ["invoice\u202Efdp.exe", "invoice[U+202E]fdp.exe"],
  ["pay\u200Bpal", "pay[U+200B]pal"],
  ["a\u00A0b\u3164", "a[U+00A0]b[U+3164]"],
  ["hi\u{E0041}", "hi[U+E0041]"],
  ["one\r\ntwo\tthree 제목 שלום", "one\r\ntwo\tthree 제목 שלום"],
])("what cannot be seen is named: %j", (text, shown) => {
  expect(visible(text)).toBe(shown);
});

test("sign-in returns to a page of the console", () => {
  expect(localPath("/t/acme/plans?view=all")).toBe("/t/acme/plans?view=all");
});

test.each([
  "https://example.com/",
  "//example.com",
  "/\\example.com",
  "/\t/example.com",
  "/.//example.com",
  "javascript:alert(1)",
  undefined,
])("sign-in never goes on to %j", (asked) => {
  expect(localPath(asked)).toBe("/");
});
