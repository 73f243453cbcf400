// The rows of a listing: its instructions, under headings for the calls that were inlined.
import type { Code, Cost, Instruction, Scope } from "../../api";
import { addCost } from "../../model/costs";

export interface AssemblyRow {
  chain: Scope[];
  depth: number;
  self?: Cost | undefined;
  called?: Cost | undefined;

  // One of these three.
  heading?: string;
  instruction?: Instruction;
  inlinedCall?: string; // The same for all stretches of one call.
}

export interface Assembly {
  rows: AssemblyRow[];
  rowOfInstruction: number[]; // For one that is folded away, the row of its heading.
}

export interface Folding {
  foldsAll: boolean;
  exceptions: Set<string>;
}

export function isFolded({ foldsAll, exceptions }: Folding, call: string): boolean {
  return foldsAll !== exceptions.has(call);
}

// For each inlined frame of the chain: what tells its call from any other.
function callsOf(chain: Scope[]): string[] {
  let call = "";

  return chain.slice(1).map((scope, index) => {
    const caller = chain[index] as Scope;
    call += `${caller.file}:${caller.line}:${scope.name}\n`;
    return call;
  });
}

export function layOutAssembly(code: Code, folding: Folding): Assembly {
  const callsByChain = code.chains.map(callsOf);
  const rows: AssemblyRow[] = [];
  let open: AssemblyRow[] = [];

  // Returns the heading that hides the instruction, if there is one.
  function enterCalls(chain: Scope[], calls: string[]): AssemblyRow | undefined {
    open = open.filter((heading, depth) => heading.inlinedCall === calls[depth]);

    for (const [depth, inlinedCall] of calls.entries()) {
      if (depth === open.length) {
        open.push({ chain: chain.slice(0, depth + 2), depth, inlinedCall });
        rows.push(open[depth] as AssemblyRow);
      }
      if (isFolded(folding, inlinedCall)) {
        return open[depth];
      }
    }
    return undefined;
  }

  const rowOfInstruction = code.instructions.map((instruction) => {
    const { self, called, heading } = instruction;
    const chain = code.chains[instruction.chain] ?? [];
    if (heading) {
      open = [];
      rows.push({ chain: [], depth: 0, heading });
    }

    const folded = enterCalls(chain, callsByChain[instruction.chain] ?? []);
    if (folded) {
      folded.self = addCost(folded.self, self);
      folded.called = addCost(folded.called, called);
    } else {
      rows.push({ chain, depth: open.length, instruction, self, called });
    }
    return rows.length - 1;
  });
  return { rows, rowOfInstruction };
}

// The lines that a row stems from. A heading stands for the line of its call.
export function linesOf(row: AssemblyRow): Scope[] {
  return row.inlinedCall ? row.chain.slice(0, -1) : row.chain;
}
