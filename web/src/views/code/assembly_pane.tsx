// The instructions of a function.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Code, Instruction, Scope } from "../../api";
import { fileNameOf } from "../../model/names";
import { FunctionName } from "../../parts/function_name";
import { Grid, type GridColumn } from "../../parts/grid";
import { makeQuery, showCode, useSession } from "../../session";
import {
  isFolded,
  layOutAssembly,
  linesOf,
  type Assembly,
  type AssemblyRow,
  type Folding,
} from "./assembly_rows";
import { codeRowHeight, JumpArrows, layOutJumps, marginWidth } from "./jump_arrows";
import { heatColumn, holdsPlace, indexOfLargest, type Link } from "./link";

const indentPixels = 9;
const deepestIndent = 12;

// The file's name gives way before the line does.
function Place({ code, scope }: { code: Code; scope: Scope | undefined }): JSX.Element {
  const path = code.files.find(({ id }) => id === scope?.file)?.path ?? "";

  return (
    <span class="branch faint" title={path}>
      <span class="text">{fileNameOf(path)}</span>
      {path && `:${scope?.line ?? 0}`}
      {scope?.bytecode !== undefined && ` @${scope.bytecode}`}
    </span>
  );
}

// Follows a jump or a call. Empty if there is nowhere to go.
function useFollower(assembly: Assembly, goToRow: (row: number) => void) {
  const session = useSession();

  return ({ jump, callee }: Instruction): (() => void) | undefined => {
    if (jump !== undefined) {
      return () => goToRow(assembly.rowOfInstruction[jump] ?? 0);
    }
    if (
      callee &&
      session.backend.canAnswer("code", makeQuery(session.state, { function: callee }))
    ) {
      return () => showCode(session, callee);
    }
    return undefined;
  };
}

function InstructionText({
  instruction,
  follow,
}: {
  instruction: Instruction;
  follow: (() => void) | undefined;
}) {
  const { text, targetName } = instruction;
  const [, mnemonic, operands] = /^(\S*)\s*(.*)$/.exec(text) ?? [];

  function onClick(event: MouseEvent) {
    event.stopPropagation();
    follow?.();
  }

  return (
    <>
      <span class="mnemonic">{mnemonic}</span>
      {follow ? (
        <a role="link" class="text" onClick={onClick}>
          {targetName ?? operands}
        </a>
      ) : (
        <span class="text" title={text}>
          {operands} {targetName && <span class="faint">{targetName}</span>}
        </span>
      )}
    </>
  );
}

// Starts at the given address, or else at the hottest instruction. Then it follows the source.
function useDestination(code: Code, assembly: Assembly, link: Link | undefined) {
  const { address } = useSession().state;
  const [goTo, setGoTo] = useState<{ row: number }>();
  const weightOf = ({ self, called }: AssemblyRow) => (self?.[1] ?? 0) + (called?.[1] ?? 0);

  useLayoutEffect(() => {
    const given =
      assembly.rowOfInstruction[code.instructions.findIndex((found) => found.address === address)];
    setGoTo({ row: given ?? indexOfLargest(assembly.rows, weightOf) });
  }, [code, address]);

  useLayoutEffect(() => {
    const place = link?.sought;
    const rank = (row: AssemblyRow) =>
      place && holdsPlace(linesOf(row), place) ? 1 + weightOf(row) : 0;
    const row = indexOfLargest(assembly.rows, rank);

    if (assembly.rows[row] && rank(assembly.rows[row]) > 0) {
      setGoTo({ row });
    }
  }, [link?.sought]);

  return [goTo, (row: number) => setGoTo({ row })] as const;
}

function useFolding(code: Code, foldsAll: boolean): [Folding, (call: string) => void] {
  const usual = useMemo(() => ({ foldsAll, exceptions: new Set<string>() }), [code, foldsAll]);
  const [changed, setChanged] = useState({ from: usual, folding: usual });
  const folding = changed.from === usual ? changed.folding : usual;

  function toggle(call: string) {
    const exceptions = new Set(folding.exceptions);
    exceptions[exceptions.has(call) ? "delete" : "add"](call);
    setChanged({ from: usual, folding: { foldsAll, exceptions } });
  }
  return [folding, toggle];
}

function heatColumns(code: Code, rows: AssemblyRow[]): GridColumn<AssemblyRow>[] {
  const self = heatColumn("Self", rows, (row) => row.self, code.self, code.column);
  const calls = heatColumn("Calls", rows, (row) => row.called, code.total, code.column);
  return code.self[0] === code.total[0] ? [self] : [self, calls];
}

interface Props {
  code: Code;
  foldsAll: boolean;
  link?: Link;
}

export function AssemblyPane({ code, foldsAll, link }: Props): JSX.Element {
  const [folding, toggle] = useFolding(code, foldsAll);
  const assembly = useMemo(() => layOutAssembly(code, folding), [folding]);
  const bundles = useMemo(() => layOutJumps(assembly), [assembly]);
  const [goTo, goToRow] = useDestination(code, assembly, link);
  const followerOf = useFollower(assembly, goToRow);
  const [pointedRow, setPointedRow] = useState(-1);
  const { rows } = assembly;
  const width = marginWidth(bundles);

  function renderText({ instruction, inlinedCall, heading, chain, depth }: AssemblyRow) {
    return (
      <span class="branch" style={{ paddingLeft: Math.min(depth, deepestIndent) * indentPixels }}>
        {heading && <b class="text">{heading}</b>}
        {instruction && (
          <InstructionText instruction={instruction} follow={followerOf(instruction)} />
        )}
        {inlinedCall && (
          <button
            class="inlined"
            tabIndex={-1}
            aria-expanded={!isFolded(folding, inlinedCall)}
            onClick={() => toggle(inlinedCall)}
          >
            <i class="twisty" />
            <FunctionName name={chain.at(-1)?.name ?? ""} />
          </button>
        )}
      </span>
    );
  }

  const heat = useMemo(() => heatColumns(code, rows), [rows]);
  const addressWidth = `calc(${code.instructions.at(-1)?.address.length ?? 0}ch + 2.5rem)`;
  const columns: GridColumn<AssemblyRow>[] = [
    ...heat,
    {
      title: "Address",
      width: addressWidth,
      isNumber: true,
      cell: (row) => <span class="faint">{row.instruction?.address}</span>,
    },
    {
      title: "",
      width: `${width}px`,
      cell: (_, row) => <JumpArrows {...{ bundles, row, width, pointedRow }} />,
    },
    { title: "Instruction", width: "minmax(13rem, 3fr)", cell: renderText },
    {
      title: "Line",
      width: "minmax(8rem, 1.4fr)",
      cell: (row) => <Place code={code} scope={linesOf(row).at(-1)} />,
    },
  ];

  function classOf(row: AssemblyRow): string {
    const isLinked = link?.pointed.some((place) => holdsPlace(linesOf(row), place));
    return `${row.heading ? "heading" : ""} ${isLinked ? "linked" : ""}`;
  }

  return (
    <div class="pane code assembly">
      <Grid<AssemblyRow>
        label="Assembly"
        {...{ columns, goTo, classOf }}
        rowHeight={codeRowHeight}
        count={rows.length}
        rowAt={(index) => rows[index]}
        onHover={(row) => {
          setPointedRow(row ? rows.indexOf(row) : -1);
          link?.onPoint(row ? linesOf(row) : []);
        }}
        onSelect={(row) => link?.onSeek(linesOf(row).at(-1))}
        onOpen={({ instruction, inlinedCall }) =>
          inlinedCall ? toggle(inlinedCall) : instruction && followerOf(instruction)?.()
        }
      />
    </div>
  );
}
