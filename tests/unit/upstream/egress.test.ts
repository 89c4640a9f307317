import { expect, test } from "vitest";
import { egressRules, mayReach } from "@/lib/upstream/egress";

const PUBLIC_URL = "https://countersign.example.com";

/** Only the rules are asked. Nothing is looked up or sent. */
function rulesOf(egressAllow: string[] | null, publicUrl = PUBLIC_URL) {
  const rules = egressRules({ egressAllow, publicUrl, port: 3000 });
  return (address: string, { host = address, port = 443 } = {}) => mayReach(rules, { host, address, port });
}

test("by default every public address is open, and no other in any spelling", () => {
  const isOpen = rulesOf(null);
  const open = ["1.1.1.1", "172.15.255.255", "172.32.0.0", "100.128.0.0", "::ffff:1.1.1.1", "2606:4700::1111"];
  const closed = [
    ["10.0.0.1", "172.16.0.0", "172.31.255.255", "192.168.1.1", "100.64.0.1", "198.18.0.1"],
    ["127.0.0.1", "127.9.9.9", "0.0.0.0", "169.254.169.254", "224.0.0.1", "255.255.255.255"],
    ["::", "::1", "fe80::1", "fd00:ec2::254", "fec0::1", "ff02::1"],
    // IPv4 inside IPv6: mapped, compatible, NAT64 and 6to4.
    ["::ffff:10.0.0.1", "::ffff:7f00:1", "::a00:1", "64:ff9b::a00:1", "2002:a00:1::"],
  ].flat();

  expect([...open, ...closed].filter((address) => isOpen(address))).toEqual(open);
});

test("the list opens its ranges, addresses and hosts, and nothing beside them", () => {
  const isOpen = rulesOf(["10.1.0.0/16", "192.168.0.7", "fd00:1::/32", "Git.Internal"]);
  const open = ["10.1.255.255", "::ffff:10.1.0.1", "192.168.0.7", "fd00:1::9", "1.1.1.1"];
  const closed = ["10.2.0.0", "192.168.0.8", "fd00:2::9", "127.0.0.1"];

  expect([...open, ...closed].filter((address) => isOpen(address))).toEqual(open);
  const hosts = ["git.INTERNAL", "api.git.internal", "git.internal.example.com"];
  expect(hosts.filter((host) => isOpen("10.9.9.9", { host }))).toEqual(["git.INTERNAL"]);
});

test("a server on a developer's machine reaches loopback but not itself, until a list is given", () => {
  const isOpen = rulesOf(null, "http://localhost:3000");

  expect([isOpen("127.0.0.1"), isOpen("::1"), isOpen("10.0.0.1"), isOpen("0.0.0.0")]).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(["127.0.0.1", "::1", "::ffff:127.0.0.2"].filter((address) => isOpen(address, { port: 3000 }))).toEqual([]);
  expect(rulesOf(["10.0.0.0/8"], "http://localhost:3000")("127.0.0.1")).toBe(false);
});

test.for(["https://git.internal", "git.internal:3000", "10.0.0.0/33", "*.internal"])("%s stops the start", (entry) => {
  expect(() => rulesOf([entry])).toThrow(`"${entry}" is no CIDR or host`);
});
