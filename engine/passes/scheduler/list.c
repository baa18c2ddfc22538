#include "passes/scheduler/list.h"

#include "passes/scheduler/forecast.h"

// Each choice looks at this many nodes, the nearest in the guide, which keeps the work linear.
enum { WINDOW = 32 };
// A clause waits so many cycles for one more access; and SGPRs are short within so many lanes of the limit.
enum { PATIENCE = 20, SCARCITY = 16 };

#define NO_POSITION UINT32_MAX

// A node, by its position in the guide. A clause that stays whole is scheduled as one, by its first entry.
typedef struct {
  uint32_t head, length; // of its clause
  uint32_t waiting;      // for so many links
  uint32_t freed_at;
  int32_t ready_at, path, priority;
  uint8_t clause_kind, pipe;
  int8_t bias; // 1 if it belongs at the end where work starts, and -1 if at the other
} entry;

// Positions in falling order, so that the nearest are the cheapest to add and to take.
typedef struct {
  uint32_t *positions;
  uint32_t count;
} queue;

typedef struct {
  const mf_region *region;
  const mf_list_terms *terms;
  mf_end from;
  mf_forecast forecast;
  uint32_t *position_of;
  entry *entries;
  queue ready, held;
  uint32_t placed, front;
  uint32_t biased; // ready nodes with a positive bias
  int32_t clock, free_at[MF_PIPE_COUNT];
  mf_clause_kind clause;
  int32_t clause_done_at; // an access that is ready only then depends on the clause
} scheduler;

static mf_node node_at(const scheduler *s, uint32_t position) {
  return mf_node_at(s->region, s->terms->guide, s->from, position);
}

static void enqueue(scheduler *s, uint32_t position) {
  entry *e = &s->entries[position];
  queue *q = e->bias < 0 || s->terms->tactic.gathered >> e->clause_kind & 1 ? &s->held : &s->ready;
  uint32_t at = q->count++;
  for (; at && q->positions[at - 1] < position; at--)
    q->positions[at] = q->positions[at - 1];
  q->positions[at] = position;
  e->freed_at = s->placed;
  s->biased += e->bias > 0;
}

static uint32_t dequeue(queue *q, uint32_t at) {
  uint32_t position = q->positions[at];
  for (q->count--; at < q->count; at++)
    q->positions[at] = q->positions[at + 1];
  return position;
}

static bool continues_clause(const scheduler *s, uint32_t position) {
  mf_clause_kind clause_kind = s->entries[position].clause_kind;
  if (!position || !(s->terms->tactic.kept >> clause_kind & 1) ||
      s->entries[position - 1].clause_kind != clause_kind)
    return false;
  MF_EACH_LINK (link, s->region, node_at(s, position), s->from)
    if (link->latency && s->position_of[link->node] >= s->entries[position - 1].head)
      return false;
  return true;
}

static void enter_nodes(scheduler *s) {
  for (uint32_t position = 0; position < s->region->count; position++) {
    mf_node node = node_at(s, position);
    const mf_node_data *data = &s->region->nodes[node];
    entry *e = &s->entries[position];
    s->position_of[node] = position;
    *e = (entry){.path = data->margin[mf_other_end(s->from)],
                 .priority = s->from == MF_TOP ? data->priority : -data->priority,
                 .clause_kind = data->clause_kind,
                 .pipe = data->pipe,
                 .bias = (int8_t)(data->belongs_at[s->from] - data->belongs_at[mf_other_end(s->from)])};
    e->head = continues_clause(s, position) ? e[-1].head : position;
    entry *head = &s->entries[e->head];
    head->length++;
    head->ready_at = mf_greater(head->ready_at, data->margin[s->from]);
    MF_EACH_LINK (link, s->region, node, s->from)
      head->waiting += s->position_of[link->node] < e->head;
  }
}

static void measure_paths(scheduler *s) {
  for (uint32_t position = s->region->count; position--;) {
    entry *e = &s->entries[position];
    mf_node node = node_at(s, position);
    MF_EACH_LINK (link, s->region, node, mf_other_end(s->from))
      e->path =
          mf_greater(e->path, link->latency + s->entries[s->entries[s->position_of[link->node]].head].path);
    s->entries[e->head].path = mf_greater(s->entries[e->head].path, e->path);
    if (e->head == position && !e->waiting)
      enqueue(s, position);
  }
}

// Whether the pressure stays within the limit if it goes now, and all else follows in the order of the guide.
static bool is_affordable(scheduler *s, uint32_t position) {
  if (!s->terms->is_bound || position == s->front)
    return true;
  mf_pressure change = {0};
  mf_pressure most = {0};
  for (uint32_t member = position; member < position + s->entries[position].length; member++) {
    change = mf_pressure_sum(change, s->forecast.change[member]);
    most = mf_pressure_max(most, change);
  }
  mf_pressure transient = s->region->nodes[node_at(s, position)].transient;
  mf_pressure limit = s->terms->limit;
  if (!mf_pressure_within(mf_pressure_sum(s->forecast.now, mf_pressure_sum(most, transient)), limit))
    return false;
  return mf_pressure_within(mf_pressure_sum(mf_peak_ahead(&s->forecast), most), limit) ||
         mf_pressure_within(mf_pressure_sum(mf_peak_before(&s->forecast, position), most), limit);
}

// Vector registers count for more than scalar ones, unless those are short.
static int32_t growth(const scheduler *s, uint32_t position) {
  enum { VECTOR_WEIGHT = 16 };
  const int32_t *change = s->forecast.change[position].of;
  int32_t vector = change[MF_VGPRS] + change[MF_AGPRS];
  bool lacks_sgprs =
      s->forecast.now.of[MF_SGPRS] + change[MF_SGPRS] + SCARCITY > s->terms->limit.of[MF_SGPRS];
  return VECTOR_WEIGHT * vector + (lacks_sgprs ? VECTOR_WEIGHT : 1) * change[MF_SGPRS];
}

static int32_t stall(const scheduler *s, const entry *e) {
  return mf_greater(0, mf_greater(e->ready_at, s->free_at[e->pipe]) - s->clock);
}

// Lower goes first.
typedef struct {
  int64_t first, second;
} rank;

static rank rank_of(const scheduler *s, uint32_t position, bool is_held) {
  const entry *e = &s->entries[position];
  mf_heuristic heuristic = s->terms->tactic.heuristic;
  if (heuristic < MF_NO_STALL) {
    int32_t grows = heuristic == MF_NO_GROWTH ? growth(s, position) > 0 : growth(s, position);
    return (rank){-e->bias, mf_ranked(grows, heuristic == MF_DEPTH_FIRST ? -(int32_t)e->freed_at : 0)};
  }
  int64_t urgency = mf_ranked(-e->bias, -e->priority);
  if (is_held)
    return (rank){urgency, mf_ranked(-e->path, stall(s, e))};
  return (rank){urgency, mf_ranked(stall(s, e), heuristic == MF_CRITICAL_PATH ? -e->path : 0)};
}

static uint32_t window_start(const queue *q) { return q->count > WINDOW ? q->count - WINDOW : 0; }

static uint32_t take_best(scheduler *s, queue *q) {
  uint32_t best = NO_POSITION;
  rank best_rank = {INT64_MAX, INT64_MAX};
  mf_heuristic heuristic = s->terms->tactic.heuristic;
  bool stops_at_zero = (heuristic == MF_NO_GROWTH || heuristic == MF_NO_STALL) && q == &s->ready &&
                       !s->biased && !s->region->is_steered;
  for (uint32_t at = q->count, start = window_start(q); at-- > start;) {
    rank r = rank_of(s, q->positions[at], q == &s->held);
    if ((r.first != best_rank.first ? r.first < best_rank.first : r.second < best_rank.second) &&
        is_affordable(s, q->positions[at])) {
      best = at;
      best_rank = r;
      if (stops_at_zero && !r.second)
        break;
    }
  }
  return best == NO_POSITION ? NO_POSITION : dequeue(q, best);
}

static uint32_t take_for_clause(scheduler *s) {
  bool is_gathered = s->terms->tactic.gathered >> s->clause & 1;
  if (!is_gathered && !(s->terms->tactic.kept >> s->clause & 1))
    return NO_POSITION;
  queue *q = is_gathered ? &s->held : &s->ready;
  for (uint32_t at = q->count, start = window_start(q); at-- > start;) {
    const entry *e = &s->entries[q->positions[at]];
    if (e->clause_kind == s->clause &&
        (is_gathered ? e->ready_at < s->clause_done_at : stall(s, e) <= PATIENCE) &&
        is_affordable(s, q->positions[at]))
      return dequeue(q, at);
  }
  return NO_POSITION;
}

static void place(scheduler *s, uint32_t position, mf_node *order) {
  mf_node node = node_at(s, position);
  const mf_node_data *data = &s->region->nodes[node];
  const entry *e = &s->entries[position];
  int32_t start = s->clock + stall(s, e);
  s->clock = start + data->issue;
  if (data->pipe)
    s->free_at[data->pipe] = start + data->busy;
  if (s->clause != data->clause_kind || start >= s->clause_done_at)
    s->clause_done_at = start + data->latency;
  s->clause = data->clause_kind;
  order[s->from == MF_TOP ? s->placed : s->region->count - 1 - s->placed] = node;
  s->placed++;
  s->biased -= e->bias > 0;
  mf_forecast_place(&s->forecast, position, node);
  while (s->front < s->region->count && s->forecast.is_placed[s->front])
    s->front++;
  MF_EACH_LINK (link, s->region, node, mf_other_end(s->from)) {
    uint32_t head = s->entries[s->position_of[link->node]].head;
    if (head == e->head)
      continue;
    s->entries[head].ready_at = mf_greater(s->entries[head].ready_at, start + link->latency);
    if (!--s->entries[head].waiting)
      enqueue(s, head);
  }
}

void mf_list_schedule(mf_arena *scratch, const mf_region *region, const mf_list_terms *terms,
                      mf_node *order) {
  scheduler s = {
      .region = region,
      .terms = terms,
      .from = terms->tactic.from,
      .forecast = mf_start_forecast(scratch, region, terms->guide, terms->tactic.from, terms->is_bound),
      .position_of = MF_NEW(scratch, uint32_t, region->count),
      .entries = MF_NEW(scratch, entry, region->count),
      .ready.positions = MF_NEW(scratch, uint32_t, region->count),
      .held.positions = MF_NEW(scratch, uint32_t, region->count),
  };
  enter_nodes(&s);
  measure_paths(&s);
  while (s.placed < region->count) {
    uint32_t head = take_for_clause(&s);
    if (head == NO_POSITION)
      head = take_best(&s, &s.ready);
    if (head == NO_POSITION)
      head = take_best(&s, &s.held);
    for (uint32_t position = head; position < head + s.entries[head].length; position++)
      place(&s, position, order);
  }
}
