// A run or a sweep as a job: where it came from, how to repeat it, and stopping or resuming it.
import { button, call, h, notify, number } from "../common.js";
import { address, commandLine, count, problem } from "./widgets.js";

function origin(job, run) {
  if (!run) return ` has finished ${number(job.done)} of its ${count(job.planned, "run")}.`;
  if (!run.branch) return null;
  const { run: name, generation, is_stored: isStored } = run.branch;
  const original = isStored
    ? h("a", { href: address("overview", name, run.run) }, name)
    : `${name}, which has been deleted`;
  return [
    " is a branch of ",
    original,
    generation ? `, from generation ${number(generation)}.` : ", from scratch.",
  ];
}

function nightlyFacts({ cron, more, time_limit: limit }) {
  const added = limit ? `for up to ${limit}` : `by ${count(more, "generation")}`;
  return h(
    "p",
    {},
    `This is the nightly run. Prefect extends it ${added}, on the schedule `,
    h("code", {}, cron),
    ". When you start serve again, name it with --run.",
  );
}

// `nightly` is null unless `serve` is running. `refresh` redraws the page.
export function jobPanel(job, { runs, nightly }, refresh) {
  const run = runs.find((each) => each.run === job.name);
  const action = (verb, label) =>
    button(`${verb} ${job.name}`, label, async ({ target }) => {
      target.disabled = true;
      await call(`runs/${job.name}/${verb}`, { body: {} }).then(refresh).catch(notify);
      target.disabled = false;
    });
  const [story, isNightly] = [origin(job, run), nightly?.run === job.name];
  return h(
    "section.panel.job",
    {},
    story && h("p", {}, h("b", {}, job.name), story),
    job.failure && problem(new Error(job.failure)),
    job.command && [h("p.aside", {}, "To repeat it:"), commandLine(job.command)],
    job.resume && [
      h(
        "p.aside",
        {},
        "It has stopped, and its finished generations are stored. To carry on, press Resume, or run:",
      ),
      commandLine(job.resume),
    ],
    isNightly && nightlyFacts(nightly),
    h(
      "div.toolbar",
      {},
      job.can_stop && action("stop", run ? "Stop this run" : "Stop these runs"),
      job.resume && action("resume", "Resume"),
      run && nightly && !isNightly && action("nightly", "Make this the nightly run"),
      job.link && h("a", { href: job.link, target: "_blank" }, "Its flow run in Prefect"),
    ),
  );
}
