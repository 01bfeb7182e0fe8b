import { analyze } from "../editor/editing.ts";
import { duration, whole } from "../format.ts";
import { canRun, current, results } from "../state.ts";
import { Empty } from "../ui/parts.tsx";

export function PlanPane() {
  const result = [...results.value, current.value].findLast((each) => each?.kind === "text" && each.plan);
  if (result?.kind !== "text" || !result.plan) {
    return (
      <Empty icon="plan" title="No plan yet">
        <p>Analyze runs the query at the cursor, and shows the rows and the time of each operator.</p>
        <button type="button" disabled={!canRun.value} onClick={analyze}>
          Analyze the query
        </button>
      </Empty>
    );
  }
  const { plan } = result;
  const most = Math.max(1e-3, ...plan.map(({ ownMs }) => ownMs));
  /** Whether the branch at that depth goes on below the step. */
  const continues = (index: number, depth: number) =>
    plan.slice(index + 1).find((later) => later.depth <= depth)?.depth === depth;
  return (
    <div class="scrolls report">
      <p>
        <code class="muted">{result.command}</code>
      </p>
      <table class="plan" aria-label="Plan">
        <thead>
          <tr>
            <th>Operator</th>
            <th class="number">Rows</th>
            <th class="number">Time</th>
            <th class="number">Own</th>
            <th aria-label="Share" />
          </tr>
        </thead>
        <tbody>
          {plan.map((step, index) => {
            const { label, name } = step;
            const at = label.indexOf(name);
            return (
              <tr key={step}>
                <td title={step.label}>
                  <div class="step">
                    {Array.from({ length: step.depth }, (_, i) => i + 1).map((depth) => (
                      <span
                        key={depth}
                        class={`twig ${depth === step.depth ? "ends" : ""} ${continues(index, depth) ? "goes-on" : ""}`}
                      />
                    ))}
                    <code class="cut">
                      {at < 0 ? label : label.slice(0, at)}
                      {at >= 0 && <span class="token-macroName">{name}</span>}
                      {at >= 0 && label.slice(at + name.length)}
                    </code>
                    {step.starts > 1 && (
                      <span class="badge" title="How often it was started">{`${whole(step.starts)}×`}</span>
                    )}
                  </div>
                </td>
                <td class="number">{step.rows === undefined ? "" : whole(step.rows)}</td>
                <td class="number">{duration(step.ms)}</td>
                <td class="number">{duration(step.ownMs)}</td>
                <td>
                  <meter value={step.ownMs} max={most} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <p class="muted">
        Rows flow upwards. An operator's time includes that of its inputs, on all threads; its own time does not.
      </p>
    </div>
  );
}
