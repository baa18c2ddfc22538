#include "passes/scheduler/list.h"

#include "passes/scheduler/forecast.h"

// Each choice looks at this many nodes, the nearest in the plan, which keeps the work linear.
enum { WINDOW = 32 };
// A clause waits so many cycles for one more access; and SGPRs are short within so many lanes of the limit.
enum { PATIENCE = 20, SCARCITY = 16 };

#define NO_TURN UINT32_MAX

// What is known of the node of one turn. A clause that stays whole is known by its first turn.
typedef struct {
  uint32_t head, length; // of its clause
  uint32_t waiting;      // for so many links
  uint32_t freed_at;
  int32_t ready_at, path, priority;
  uint8_t traffic, pipe;
  int8_t haste; // 1 if it clings to the end where work starts, and -1 if to the other
} entry;

// Turns in falling order, so that the nearest are the cheapest to add and to take.
typedef struct {
  uint32_t *turns;
  uint32_t count;
} queue;

typedef struct {
  const mf_region *region;
  const mf_list_terms *terms;
  mf_end from;
  mf_forecast forecast;
  uint32_t *turn_of;
  entry *entries;
  queue ready, held;
  uint32_t placed, front;
  uint32_t hasty; // ready nodes that cling to the end where work starts
  int32_t clock, free_at[MF_PIPE_COUNT];
  mf_traffic clause;
  int32_t clause_done_at; // an access that is ready only then depends on the clause
} scheduler;

static mf_node node_at(const scheduler *s, uint32_t turn) {
  return mf_node_at(s->region, s->terms->plan, s->from, turn);
}

static void enqueue(scheduler *s, uint32_t turn) {
  entry *e = &s->entries[turn];
  queue *q = e->haste < 0 || s->terms->tactic.gathered >> e->traffic & 1 ? &s->held : &s->ready;
  uint32_t at = q->count++;
  for (; at && q->turns[at - 1] < turn; at--)
    q->turns[at] = q->turns[at - 1];
  q->turns[at] = turn;
  e->freed_at = s->placed;
  s->hasty += e->haste > 0;
}

static uint32_t dequeue(queue *q, uint32_t at) {
  uint32_t turn = q->turns[at];
  for (q->count--; at < q->count; at++)
    q->turns[at] = q->turns[at + 1];
  return turn;
}

static bool continues_clause(const scheduler *s, uint32_t turn) {
  mf_traffic traffic = s->entries[turn].traffic;
  if (!turn || !(s->terms->tactic.kept >> traffic & 1) || s->entries[turn - 1].traffic != traffic)
    return false;
  MF_EACH_LINK (link, s->region, node_at(s, turn), s->from)
    if (link->latency && s->turn_of[link->node] >= s->entries[turn - 1].head)
      return false;
  return true;
}

static void enter_nodes(scheduler *s) {
  for (uint32_t turn = 0; turn < s->region->count; turn++) {
    mf_node node = node_at(s, turn);
    const mf_node_data *data = &s->region->nodes[node];
    entry *e = &s->entries[turn];
    s->turn_of[node] = turn;
    *e = (entry){.path = data->margin[mf_other_end(s->from)],
                 .priority = s->from == MF_TOP ? data->priority : -data->priority,
                 .traffic = data->traffic,
                 .pipe = data->pipe,
                 .haste = (int8_t)(data->clings_to[s->from] - data->clings_to[mf_other_end(s->from)])};
    e->head = continues_clause(s, turn) ? e[-1].head : turn;
    entry *head = &s->entries[e->head];
    head->length++;
    head->ready_at = mf_greater(head->ready_at, data->margin[s->from]);
    MF_EACH_LINK (link, s->region, node, s->from)
      head->waiting += s->turn_of[link->node] < e->head;
  }
}

static void measure_paths(scheduler *s) {
  for (uint32_t turn = s->region->count; turn--;) {
    entry *e = &s->entries[turn];
    mf_node node = node_at(s, turn);
    MF_EACH_LINK (link, s->region, node, mf_other_end(s->from))
      e->path = mf_greater(e->path, link->latency + s->entries[s->entries[s->turn_of[link->node]].head].path);
    s->entries[e->head].path = mf_greater(s->entries[e->head].path, e->path);
    if (e->head == turn && !e->waiting)
      enqueue(s, turn);
  }
}

static bool is_affordable(scheduler *s, uint32_t turn) {
  if (!s->terms->is_bound || turn == s->front)
    return true;
  mf_pressure change = {0};
  mf_pressure most = {0};
  for (uint32_t member = turn; member < turn + s->entries[turn].length; member++) {
    change = mf_pressure_sum(change, s->forecast.change[member]);
    most = mf_pressure_max(most, change);
  }
  mf_pressure fleeting = s->region->nodes[node_at(s, turn)].fleeting;
  mf_pressure limit = s->terms->limit;
  if (!mf_pressure_within(mf_pressure_sum(s->forecast.now, mf_pressure_sum(most, fleeting)), limit))
    return false;
  return mf_pressure_within(mf_pressure_sum(mf_peak_ahead(&s->forecast), most), limit) ||
         mf_pressure_within(mf_pressure_sum(mf_peak_before(&s->forecast, turn), most), limit);
}

// Vector registers count for more than scalar ones, unless those are short.
static int32_t growth(const scheduler *s, uint32_t turn) {
  enum { VECTOR_WEIGHT = 16 };
  const int32_t *change = s->forecast.change[turn].of;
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

static rank rank_of(const scheduler *s, uint32_t turn, bool is_held) {
  const entry *e = &s->entries[turn];
  mf_aim aim = s->terms->tactic.aim;
  if (aim < MF_NO_STALL) {
    int32_t grows = aim == MF_NO_GROWTH ? growth(s, turn) > 0 : growth(s, turn);
    return (rank){-e->haste, mf_ranked(grows, aim == MF_DEPTH_FIRST ? -(int32_t)e->freed_at : 0)};
  }
  int64_t wish = mf_ranked(-e->haste, -e->priority);
  if (is_held)
    return (rank){wish, mf_ranked(-e->path, stall(s, e))};
  return (rank){wish, mf_ranked(stall(s, e), aim == MF_CRITICAL_PATH ? -e->path : 0)};
}

static uint32_t window_start(const queue *q) { return q->count > WINDOW ? q->count - WINDOW : 0; }

static uint32_t take_best(scheduler *s, queue *q) {
  uint32_t best = NO_TURN;
  rank best_rank = {INT64_MAX, INT64_MAX};
  mf_aim aim = s->terms->tactic.aim;
  bool stops_at_zero =
      (aim == MF_NO_GROWTH || aim == MF_NO_STALL) && q == &s->ready && !s->hasty && !s->region->is_steered;
  for (uint32_t at = q->count, start = window_start(q); at-- > start;) {
    rank r = rank_of(s, q->turns[at], q == &s->held);
    if ((r.first != best_rank.first ? r.first < best_rank.first : r.second < best_rank.second) &&
        is_affordable(s, q->turns[at])) {
      best = at;
      best_rank = r;
      if (stops_at_zero && !r.second)
        break;
    }
  }
  return best == NO_TURN ? NO_TURN : dequeue(q, best);
}

static uint32_t take_for_clause(scheduler *s) {
  bool is_gathered = s->terms->tactic.gathered >> s->clause & 1;
  if (!is_gathered && !(s->terms->tactic.kept >> s->clause & 1))
    return NO_TURN;
  queue *q = is_gathered ? &s->held : &s->ready;
  for (uint32_t at = q->count, start = window_start(q); at-- > start;) {
    const entry *e = &s->entries[q->turns[at]];
    if (e->traffic == s->clause &&
        (is_gathered ? e->ready_at < s->clause_done_at : stall(s, e) <= PATIENCE) &&
        is_affordable(s, q->turns[at]))
      return dequeue(q, at);
  }
  return NO_TURN;
}

static void place(scheduler *s, uint32_t turn, mf_node *order) {
  mf_node node = node_at(s, turn);
  const mf_node_data *data = &s->region->nodes[node];
  const entry *e = &s->entries[turn];
  int32_t start = s->clock + stall(s, e);
  s->clock = start + data->issue;
  if (data->pipe)
    s->free_at[data->pipe] = start + data->busy;
  if (s->clause != data->traffic || start >= s->clause_done_at)
    s->clause_done_at = start + data->latency;
  s->clause = data->traffic;
  order[s->from == MF_TOP ? s->placed : s->region->count - 1 - s->placed] = node;
  s->placed++;
  s->hasty -= e->haste > 0;
  mf_forecast_place(&s->forecast, turn, node);
  while (s->front < s->region->count && s->forecast.is_placed[s->front])
    s->front++;
  MF_EACH_LINK (link, s->region, node, mf_other_end(s->from)) {
    uint32_t head = s->entries[s->turn_of[link->node]].head;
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
      .forecast = mf_start_forecast(scratch, region, terms->plan, terms->tactic.from, terms->is_bound),
      .turn_of = MF_NEW(scratch, uint32_t, region->count),
      .entries = MF_NEW(scratch, entry, region->count),
      .ready.turns = MF_NEW(scratch, uint32_t, region->count),
      .held.turns = MF_NEW(scratch, uint32_t, region->count),
  };
  enter_nodes(&s);
  measure_paths(&s);
  while (s.placed < region->count) {
    uint32_t head = take_for_clause(&s);
    if (head == NO_TURN)
      head = take_best(&s, &s.ready);
    if (head == NO_TURN)
      head = take_best(&s, &s.held);
    for (uint32_t turn = head; turn < head + s.entries[head].length; turn++)
      place(&s, turn, order);
  }
}
