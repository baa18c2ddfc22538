// What the page of -html knows of one function: its rows after each pass, and notes on them. page/record.js
// reads it back, and describes its tables.
//
// Texts are numbered, chains of reasons share their tails, and rows with the same notes share those. So the
// record is linear in the size of the function. The function's arena owns it.
#ifndef MF_EXPLAIN_RECORD_H
#define MF_EXPLAIN_RECORD_H

#include "explain/rows.h"

typedef struct mf_record mf_record;

// Its first stage is the function as it is now.
mf_record *mf_open_record(const mf_watch *watch, mf_line_index *lines);
void mf_record_pass(mf_record *record, const mf_pass *pass, mf_run_settings *settings);
// Makes a stage of the pass that was being recorded, if there is one.
void mf_end_recorded_pass(mf_record *record);

// Whether the first stage and the last differ.
bool mf_record_has_changes(const mf_record *record);
// As JSON.
void mf_put_record(mf_record *record, mf_buffer *out);

#endif
