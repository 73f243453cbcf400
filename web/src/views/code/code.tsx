// Source and assembly side by side, or in a comparison the two versions of either.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Code } from "../../api";
import { useAnswer } from "../../hooks/use_answer";
import { shareOf } from "../../model/costs";
import { describeCost, formatShare } from "../../model/format";
import { Choice } from "../../parts/controls";
import { FunctionName } from "../../parts/function_name";
import { Loaded, Notice } from "../../parts/status";
import { makeQuery, useSession } from "../../session";
import { WithFunction } from "../chosen_function";
import { isComparing } from "../table";
import { AssemblyPane } from "./assembly_pane";
import type { Place } from "./link";
import { SourcePane } from "./source_pane";

function Versions({ code, id }: { code: Code; id: string }): JSX.Element | null {
  const { backend, state, navigate } = useSession();
  const canShow = (version: string) =>
    version === code.version ||
    backend.canAnswer("code", makeQuery(state, { function: id, version }));
  const versions = code.versions.filter((version) => canShow(version.id));

  return versions.length > 1 ? (
    <label class="controls">
      {versions.length} versions
      <select
        class="versions"
        value={code.version}
        onChange={({ currentTarget }) =>
          navigate({ function: id, version: currentTarget.value, address: "" })
        }
      >
        {versions.map(({ id, title, detail, self }) => (
          <option value={id}>
            {[formatShare(shareOf(self, code.column.total)), title, detail]
              .filter(Boolean)
              .join(" · ")}
          </option>
        ))}
      </select>
    </label>
  ) : null;
}

function Heading({ code, children }: { code: Code; children?: ComponentChildren }): JSX.Element {
  return (
    <>
      <div class="controls">
        <h2 title={code.fullName}>
          <FunctionName name={code.name} />
        </h2>
        <span class="faint">{code.module}</span>
        <output aria-label="In this code" title="With what was inlined into it">
          <span class="faint">In this code</span> {describeCost(code.self, code.column)}
        </output>
        {children}
      </div>
      {code.notes.map((note) => (
        <p class="caveat">{note}</p>
      ))}
    </>
  );
}

function Missing({ missing }: { missing: NonNullable<Code["missing"]> }): JSX.Element {
  return (
    <Notice title="There is no machine code to show">
      <p>{missing.cause}</p>
      {missing.attempts.map((attempt) => (
        <p class="faint">{attempt}</p>
      ))}
      {missing.fix && (
        <p>
          <b>Fix:</b> {missing.fix}
        </p>
      )}
    </Notice>
  );
}

function FoldSwitch({
  foldsAll,
  onChange,
}: {
  foldsAll: boolean;
  onChange: (folds: boolean) => void;
}) {
  return (
    <label class="switch">
      <input type="checkbox" checked={foldsAll} onChange={() => onChange(!foldsAll)} />
      Fold inlined calls
    </label>
  );
}

function Listing({ code, id }: { code: Code; id: string }): JSX.Element {
  const [foldsAll, setFoldsAll] = useState(false);
  const [inSource, pointInSource] = useState<Place[]>([]);
  const [inAssembly, pointInAssembly] = useState<Place[]>([]);
  const [soughtLine, seekLine] = useState<Place>();
  const [soughtCode, seekCode] = useState<Place>();

  const sourceLink = {
    pointed: inSource,
    onPoint: pointInAssembly,
    sought: soughtLine,
    onSeek: seekCode,
  };
  const assemblyLink = {
    pointed: inAssembly,
    onPoint: pointInSource,
    sought: soughtCode,
    onSeek: seekLine,
  };

  return (
    <>
      <Heading code={code}>
        <span class="spacer" />
        {!code.missing && <FoldSwitch foldsAll={foldsAll} onChange={setFoldsAll} />}
      </Heading>
      <Versions code={code} id={id} />
      <div class="panes">
        {code.files.length > 0 && <SourcePane code={code} link={sourceLink} />}
        {code.missing ? (
          <Missing missing={code.missing} />
        ) : (
          <AssemblyPane {...{ code, foldsAll }} link={assemblyLink} />
        )}
      </div>
      <p class="footnote">
        Shares are of this function. A sample often lands just after the instruction that was slow.
      </p>
    </>
  );
}

function OneVersion({ id }: { id: string }): JSX.Element {
  const { version } = useSession().state;
  const asked = useAnswer("code", { function: id, version });
  return <Loaded asked={asked}>{(code) => <Listing code={code} id={id} />}</Loaded>;
}

function Side({ id, side, shown }: { id: string; side: string; shown: string }): JSX.Element {
  const asked = useAnswer("code", { function: id, side });

  function renderPane(code: Code) {
    if (shown === "source" && code.files.length > 0) {
      return <SourcePane code={code} />;
    }
    return code.missing ? (
      <Missing missing={code.missing} />
    ) : (
      <AssemblyPane code={code} foldsAll={false} />
    );
  }

  return (
    <section class="pane" aria-label={side ? "Before" : "After"}>
      <h3>{side ? "Before" : "After"}</h3>
      <Loaded asked={asked}>
        {(code) => (
          <>
            <Heading code={code} />
            {renderPane(code)}
          </>
        )}
      </Loaded>
    </section>
  );
}

function TwoVersions({ id }: { id: string }): JSX.Element {
  const [shown, setShown] = useState("assembly");
  const options: [string, string][] = [
    ["assembly", "Assembly"],
    ["source", "Source"],
  ];

  return (
    <>
      <div class="controls">
        <Choice label="Shown" options={options} value={shown} onChoose={setShown} />
      </div>
      <div class="panes">
        <Side {...{ id, shown }} side="before" />
        <Side {...{ id, shown }} side="" />
      </div>
    </>
  );
}

export function CodeView(): JSX.Element {
  const Shown = isComparing(useSession()) ? TwoVersions : OneVersion;
  return <WithFunction>{(id) => <Shown id={id} />}</WithFunction>;
}
