// The list of views.
import type { JSX } from "preact";
import type { Session } from "../session";
import { CallsView } from "./calls";
import { CodeView } from "./code/code";
import { FlameView } from "./flame";
import { RegionsView } from "./regions";
import { SummaryView } from "./summary";
import { TableView } from "./table";
import { TimelineView } from "./timeline/timeline";
import { TreeView } from "./tree";

export interface View {
  name: string;
  title: string;
  render: () => JSX.Element;
}

const views: View[] = [
  { name: "summary", title: "Summary", render: () => <SummaryView /> },
  { name: "flame", title: "Flame graph", render: () => <FlameView /> },
  { name: "timeline", title: "Timeline", render: () => <TimelineView /> },
  { name: "top-down", title: "Top-down", render: () => <TreeView direction="top-down" /> },
  { name: "bottom-up", title: "Bottom-up", render: () => <TreeView direction="bottom-up" /> },
  { name: "table", title: "Tables", render: () => <TableView /> },
  { name: "calls", title: "Callers", render: () => <CallsView /> },
  { name: "code", title: "Code", render: () => <CodeView /> },
  { name: "regions", title: "Hot regions", render: () => <RegionsView /> },
];

export function offeredViews({ backend, overview }: Session): View[] {
  return views.filter(({ name }) => name !== "timeline" || (backend.isLive && overview.hasTimes));
}

// Each view has columns of its own, so an order does not carry over.
export function showView({ navigate }: Session, view: View): void {
  navigate({ view: view.name, sort: "" });
}
