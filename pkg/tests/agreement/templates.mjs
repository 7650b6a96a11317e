// Random small templates. Few names and types, so that they collide in all the ways that matter.
const names = ["a", "b", "c", "d", "e", "f", "g", "A"];
const types = ["A.B/top", "A.B/top", "A.B/other", "A.B/top/child"];

export function randomTemplate(random) {
  const { pick, chance, some } = random;
  const isSymbolic = chance(0.25);
  const plans = some(2, 6, (index) => {
    const type = pick(types);
    const count = chance(0.25) ? pick([0, 1, 2, 3, 3]) : undefined;
    const segments = type
      .split("/")
      .slice(chance(0.99) ? 1 : 2)
      .map(() => pick(names));
    return {
      type,
      segments,
      count,
      symbol: `s${index}`,
      loop: chance(0.1) ? pick(names) : `loop${index}`,
      isScoped: chance(0.06),
    };
  });

  function spelling(plan, isRead) {
    const index = plan.count ? random.below(plan.count) : "";
    const segments = plan.segments.map((segment, at) =>
      at === plan.segments.length - 1 ? `${segment}${index}` : segment,
    );
    const [namespace, ...kinds] = plan.type.split("/");
    const short = [namespace, ...kinds.map((kind, at) => `${kind}/${segments[at]}`)].join("/");
    const id = (type, all) => `resourceId('${type}', ${all.map((segment) => `'${segment}'`).join(", ")})`;
    if (chance(0.03))
      return pick([
        `'${segments.join("/")}'`,
        "'ghost'",
        id(
          plan.type,
          segments.map(() => "ghost"),
        ),
        `'/${short.toUpperCase()}/'`,
      ]);
    if (isRead && chance(0.15)) return id(`${plan.type}/part`, [...segments, "p"]);
    if (plan.count !== undefined && !isRead && (plan.count === 0 || chance(0.5)))
      return `'${isSymbolic && chance(0.5) ? plan.symbol : plan.loop}'`;
    const bare = isSymbolic ? plan.symbol + (plan.count ? `[${index}]` : "") : segments.at(-1);
    return pick([`'${bare}'`, `'${bare}'`, `'${short}'`, plan.isScoped ? `'${short}'` : id(plan.type, segments)]);
  }

  function read(plan) {
    const target = spelling(plan, true);
    const call = pick([
      `reference(${target}).x`,
      `reference(${target}, '2020-01-01').x`,
      `listKeys(${target}, '2020-01-01').x`,
    ]);
    return `[${chance(0.2) ? `if(${pick(["true()", "false()"])}, ${call}, 'no')` : call}]`;
  }

  const resources = plans.map((plan, position) => {
    // Mostly backwards, so that not every template has a cycle.
    const others = (most, make) =>
      some(0, most, () => (chance(0.12) ? pick(plans) : pick(plans.slice(0, position))))
        .filter(Boolean)
        .map(make);
    const name = plan.segments.join("/");
    const resource = {
      type: plan.type,
      apiVersion: "2020-01-01",
      name,
      dependsOn: others(2, (other) => `[concat(${spelling(other, false)})]`),
    };
    if (plan.count !== undefined) {
      if (chance(0.97)) resource.name = `[concat('${name}', copyIndex())]`;
      resource.copy = {
        name: plan.loop,
        count: plan.count,
        ...(chance(0.3) && { mode: "serial", batchSize: pick([1, 2]) }),
      };
    }
    if (chance(0.25)) resource.condition = plan.count && chance(0.5) ? "[equals(copyIndex(), 1)]" : chance(0.3);
    if (plan.isScoped) resource.scope = `A.B/top/${pick(names)}`;
    if (isSymbolic && chance(0.15)) resource.existing = true;
    else if (chance(0.4)) resource.properties = { reads: others(2, read) };
    if (!isSymbolic && chance(0.12)) {
      const parent =
        plan.count === undefined ? plan.segments.at(-1) : `[concat('${plan.segments.at(-1)}', copyIndex())]`;
      resource.resources = [
        {
          type: "inline",
          apiVersion: "2020-01-01",
          name: pick(["k", "k", "a"]),
          dependsOn: chance(0.9) ? [parent] : [],
        },
      ];
    }
    return resource;
  });

  return JSON.stringify({
    $schema: "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
    contentVersion: "1.0.0.0",
    ...(isSymbolic && { languageVersion: "2.0" }),
    resources: isSymbolic
      ? Object.fromEntries(resources.map((resource, index) => [plans[index].symbol, resource]))
      : resources,
    ...(chance(0.1) && { outputs: { read: { type: "string", value: read(pick(plans)) } } }),
  });
}
