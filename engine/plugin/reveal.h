// Access to a private member of one of LLVM's classes, for the two places where LLVM offers no other way.
#ifndef MF_PLUGIN_REVEAL_H
#define MF_PLUGIN_REVEAL_H

namespace mirflow {

// An explicit instantiation may name a private member, and the compiler checks its name and type against the
// headers. It defines memberOf(Key()), which `Key` must declare as its friend.
template <typename Key, auto member> struct Reveal {
  friend auto memberOf(Key /*key*/) { return member; }
};

} // namespace mirflow

#endif
