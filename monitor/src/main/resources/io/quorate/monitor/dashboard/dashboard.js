// Polls one controller and draws what it says. Text only ever enters the page as text nodes.
const POLL_MS = 1000;
const PATIENCE_MS = 4000;
const SAMPLES = 120;
const MAX_LABELLED_PARTITIONS = 400;

const byId = id => document.getElementById(id);
const number = value => value.toLocaleString('en');
const words = name => name.toLowerCase().replaceAll('_', ' ');
const ids = list => list.join(', ');
const clock = ms => new Date(ms).toLocaleTimeString('en-GB');
const orNone = id => (id < 0 ? 'none' : id);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children);
  return made;
}

const div = (className, ...children) => element('div', className, ...children);
const note = text => element('p', 'muted', text);
const badge = (kind, text = words(kind)) => element('span', `badge ${kind}`, text);
const topicLink = name => Object.assign(element('a', '', name), {href: `#${encodeURIComponent(name)}`});

function table(headings, rows) {
  const row = (tag, cells) => element('tr', '', ...cells.map(cell => element(tag, '', ...[cell].flat())));
  return element('table', '', row('th', headings), ...rows.map(cells => row('td', cells)));
}

function bar(part, whole) {
  const filled = element('i', '');
  filled.style.width = `${(100 * part) / Math.max(1, whole)}%`;
  return div('bar', filled);
}

// Redraws only what has changed, so that a selection or a click in progress survives a poll.
const drawn = new Map();
function draw(id, data, render) {
  const text = JSON.stringify(data);
  if (drawn.get(id) !== text) {
    drawn.set(id, text);
    byId(id).replaceChildren(...[render(data)].flat());
  }
}

function totals({topics, partitions, offline, underReplicated, moving, active, brokers}) {
  const total = (value, label, tone) => div(`total ${tone || ''}`, element('b', '', value), element('small', '', label));
  return [
    total(number(offline), 'offline partitions', offline && 'OFFLINE'),
    total(number(underReplicated), 'under-replicated', underReplicated && 'UNDER_REPLICATED'),
    total(number(moving), 'moving', moving && 'MOVING'),
    total(`${active} of ${brokers}`, 'brokers active', active < brokers && 'UNDER_REPLICATED'),
    total(number(topics), 'topics'),
    total(number(partitions), 'partitions'),
  ];
}

const unhealthy = rows => table(
  ['Topic', 'Partition', 'State', 'Leader', 'Replicas', 'In sync'],
  rows.map(row => [topicLink(row.topic), row.index, badge(row.health), orNone(row.leader), ids(row.replicas), ids(row.isr)]));

function quorum(members) {
  const knowsLag = members.some(member => member.lag >= 0);
  const lag = member => (knowsLag ? number(member.lag) : '–');
  const role = member => badge(member.reachable ? member.role : 'UNREACHABLE');
  return [
    table(['Controller', 'Address', 'Role', 'Lag'], members.map(member => [member.id, member.address, role(member), lag(member)])),
    knowsLag ? '' : note("Only the leader's page shows lag and commit time."),
  ];
}

function brokers(all) {
  const most = Math.max(...all.map(broker => broker.replicas));
  const card = broker => div('broker',
    element('b', '', broker.id), badge(broker.state), broker.cordoned ? badge('CORDONED') : '', element('small', '', broker.address),
    bar(broker.replicas, most),
    element('small', '', `${number(broker.replicas)} replicas, leads ${number(broker.leaders)}`));
  const racks = [...Map.groupBy(all, broker => broker.rack)].sort(([a], [b]) => a.localeCompare(b));
  if (racks.length === 1 && !racks[0][0]) {
    return all.map(card);
  }
  return all.length === 0
    ? note('No broker has registered.')
    : racks.map(([rack, members]) => div('', element('h3', '', rack ? `Rack ${rack}` : 'No rack'), ...members.map(card)));
}

function topics({rows, more}) {
  const health = row => Object.entries(row.health)
    .filter(([kind, count]) => kind !== 'HEALTHY' || count === row.partitions)
    .map(([kind, count]) => (kind === 'HEALTHY' ? badge(kind) : badge(kind, `${number(count)} ${words(kind)}`)));
  const name = row => [topicLink(row.name), ' ', row.isProtected ? badge('PROTECTED') : ''];
  return rows.length === 0 ? note('No topics.') : [
    table(['Name', 'Partitions', 'Replicas', 'State'], rows.map(row => [name(row), number(row.partitions), row.factor, health(row)])),
    more ? note('There are more. Search to narrow the list.') : '',
  ];
}

const plan = ({state, done, total, inFlight, waitingFor, moves}) => [
  element('p', '', badge(state), `${number(done)} of ${number(total)} partitions, ${number(inFlight)} in flight`),
  bar(done, total),
  ...waitingFor.slice(0, 4).map(note),
  moves.length === 0 ? '' : table(
    ['Topic', 'Partition', 'From', 'To'],
    moves.map(move => [topicLink(move.topic), move.partition, ids(move.from), ids(move.to)])),
];

// A bar for each second. A second with no latency has none.
function chart(values, format, label) {
  const svg = (tag, attributes) => {
    const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    return made;
  };
  const known = values.filter(value => value !== undefined);
  const peak = Math.max(0, ...known);
  const strokes = values.map((value, i) => (value ? `M${(SAMPLES - values.length + i) * 3 + 1.5} 48v${-Math.max(1, (48 * value) / peak)}` : ''));
  const picture = svg('svg', {viewBox: `0 0 ${SAMPLES * 3} 48`, preserveAspectRatio: 'none'});
  picture.append(svg('path', {d: strokes.join('')}));
  return div('', element('b', '', known.length ? format(known.at(-1)) : '–'), ' ', element('small', '', `${label}, peak ${format(peak)}`), picture);
}

const charts = ({samples, leads}) => [
  chart(samples.map(sample => sample.recordsPerSecond), rate => number(Math.round(rate)), 'records/s'),
  chart(samples.map(sample => (leads ? sample.commitMs : sample.syncMs)), ms => ms.toFixed(1), leads ? 'ms to commit' : 'ms to sync'),
];

const feed = rows => (rows.length === 0 ? note('Nothing has changed since this controller started.') : rows.map(row =>
  div('change', element('small', '', `${row.principal} ${clock(row.timeMs)}`), badge(row.type), row.text)));

function drawOverview(view) {
  const {leaderId, term, clusterId, members, ownRole} = view.quorum;
  const active = view.brokers.filter(broker => broker.state === 'ACTIVE').length;
  byId('cluster').textContent = `Cluster ${clusterId} at offset ${number(view.offset)}, as ${ownRole === 'LEADER' ? 'the' : 'a'} ${words(ownRole)} sees it`;
  byId('term').textContent = `leader ${orNone(leaderId)}, term ${term}`;
  byId('goal').textContent = view.plan.goal + (view.plan.automatic ? ' (automatic)' : '');
  byId('trouble').hidden = view.unhealthy.length === 0;
  byId('moves').hidden = view.plan.state === 'NO_PLAN';
  draw('totals', {...view.totals, active, brokers: view.brokers.length}, totals);
  draw('unhealthy', view.unhealthy, unhealthy);
  draw('quorum', members, quorum);
  draw('brokers', view.brokers, brokers);
  draw('topics', {rows: view.topics, more: view.moreTopics}, topics);
  draw('plan', view.plan, plan);
  draw('charts', {samples: view.samples, leads: ownRole === 'LEADER'}, charts);
  draw('feed', view.feed, feed);
}

function drawTopic(name, {partitions, configs}, hint) {
  const describe = row => `Partition ${row.index}: ${words(row.health)}, leader ${orNone(row.leader)}, replicas ${ids(row.replicas)}, in sync ${ids(row.isr)}`;
  const cell = row => Object.assign(element('i', row.health, row.leader < 0 ? '×' : row.leader), {title: describe(row)});
  byId('topic-name').textContent = name;
  byId('partition').textContent = hint;
  byId('map').classList.toggle('dense', partitions.length > MAX_LABELLED_PARTITIONS);
  draw('map', partitions, rows => rows.map(cell));
  draw('configs', Object.entries(configs), rows => (rows.length === 0 ? [] : table(['Config', 'Value'], rows)));
}

async function ask(path, parameters) {
  const response = await fetch(`dashboard/${path}?${new URLSearchParams(parameters)}`, {signal: AbortSignal.timeout(PATIENCE_MS)});
  if (!response.ok) {
    throw Object.assign(new Error(await response.text()), {status: response.status});
  }
  return response.json();
}

async function showTopic(name) {
  byId('topic').hidden = !name;
  if (name) {
    try {
      drawTopic(name, await ask('topic', {name}), 'A cell for each partition, with its leader. Point at one for more.');
    } catch (refusal) {
      if (refusal.status !== 403 && refusal.status !== 404) {
        throw refusal;
      }
      drawTopic(name, {partitions: [], configs: {}}, refusal.message);
    }
  }
}

function warn(message) {
  byId('contact').textContent = message;
  byId('contact').hidden = !message;
  document.body.classList.toggle('stale', Boolean(message));
}

let heardAt;
async function refresh() {
  try {
    const view = await ask('overview', {search: byId('search').value});
    drawOverview(view);
    // A topic's name needs no escapes.
    await showTopic(location.hash.slice(1));
    heardAt = Date.now();
    warn(view.current ? '' : 'This controller is out of contact with a leader, or is catching up. What it shows may be out of date.');
  } catch (failure) {
    warn(`Out of contact with this controller${heardAt ? ` since ${clock(heardAt)}` : ''}. ${failure.status ? failure.message : ''}`);
  }
}

// One request at a time, so that an old answer never overwrites a newer one.
let wanted = false;
let wake = () => {};
function hurry() {
  wanted = true;
  wake();
}
byId('search').addEventListener('input', hurry);
addEventListener('hashchange', hurry);
document.addEventListener('visibilitychange', hurry);
for (;;) {
  wanted = false;
  if (!document.hidden) {
    await refresh();
  }
  await new Promise(resolve => {
    wake = resolve;
    setTimeout(resolve, wanted ? 0 : POLL_MS);
  });
}
