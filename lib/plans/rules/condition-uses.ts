import type { parse } from "@bufbuild/cel";

type Expr = ReturnType<typeof parse>["expr"];

/** A free variable, with the field that is selected where that is plain to see. `tested` is `has(input.title)`. */
export type Use = { variable: string; field: string | null; tested?: boolean };

function identOf(expr: Expr | undefined): string | null {
  return expr?.exprKind.case === "identExpr" ? expr.exprKind.value.name : null;
}

function childrenOf({ exprKind: node }: Expr): Expr[] {
  const present = (...all: (Expr | undefined)[]): Expr[] => all.filter((each) => each !== undefined);
  switch (node.case) {
    case "selectExpr":
      return present(node.value.operand);
    case "callExpr":
      return present(node.value.target, ...node.value.args);
    case "listExpr":
      return node.value.elements;
    case "structExpr":
      return node.value.entries.flatMap(({ keyKind, value }) =>
        present(keyKind.case === "mapKey" ? keyKind.value : undefined, value),
      );
    case "comprehensionExpr": {
      const { iterRange, accuInit, loopCondition, loopStep, result } = node.value;
      return present(iterRange, accuInit, loopCondition, loopStep, result);
    }
    default:
      return [];
  }
}

export function usesIn(expr: Expr): Use[] {
  const node = expr.exprKind;
  if (node.case === "identExpr") return [{ variable: node.value.name, field: null }];
  if (node.case === "selectExpr") {
    const variable = identOf(node.value.operand);
    if (variable) return [{ variable, field: node.value.field, tested: node.value.testOnly }];
  }
  if (node.case === "callExpr" && node.value.function === "_[_]") {
    const [first, second] = node.value.args;
    const variable = identOf(first);
    const key = second?.exprKind.case === "constExpr" ? second.exprKind.value.constantKind : null;
    if (variable && key?.case === "stringValue") return [{ variable, field: key.value }];
  }
  if (node.case !== "comprehensionExpr") return childrenOf(expr).flatMap(usesIn);
  const { iterVar, iterVar2, accuVar, iterRange } = node.value;
  const isFree = ({ variable }: Use): boolean => ![iterVar, iterVar2, accuVar].includes(variable);
  return childrenOf(expr).flatMap((child) => (child === iterRange ? usesIn(child) : usesIn(child).filter(isFree)));
}

/** The functions that are called by name, as operators are not. */
export function functionsIn(expr: Expr): string[] {
  const name = expr.exprKind.case === "callExpr" ? expr.exprKind.value.function : "";
  return [...(/^[A-Za-z]/.test(name) ? [name] : []), ...childrenOf(expr).flatMap(functionsIn)];
}
