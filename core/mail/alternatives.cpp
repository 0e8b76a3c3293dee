#include "core/mail/alternatives.h"

#include <algorithm>

namespace nbmilter {
namespace {

enum class Rank : uint8_t { other, plain, html };

// The first part, with all that lies in it.
std::span<Part> first_tree(std::span<Part> parts) {
  size_t size = 1;
  while (size < parts.size() && parts[size].depth > parts[0].depth) ++size;
  return parts.first(size);
}

Rank rank_of(std::span<const Part> tree, const Part& container) {
  Rank rank = Rank::other;
  for (const Part& part : tree) {
    if (part.is_attached && !container.is_attached) continue;
    if (part.type == "text/html") return Rank::html;
    if (part.type == "text/plain") rank = Rank::plain;
  }
  return rank;
}

void choose_child(std::span<Part> tree, bool is_alternative) {
  const Part* chosen = nullptr;
  Rank best = Rank::other;
  for (auto rest = tree.subspan(1); !rest.empty();) {
    const auto child = first_tree(rest);
    const Rank rank = rank_of(child, tree[0]);
    if (rank > best || (rank == best && is_alternative)) chosen = child.data();
    best = std::max(best, rank);
    rest = rest.subspan(child.size());
  }
  for (auto rest = tree.subspan(1); !rest.empty();) {
    const auto child = first_tree(rest);
    if (child.data() != chosen && (is_alternative || rank_of(child, tree[0]) != Rank::other)) {
      for (Part& part : child) part.is_outranked = true;
    }
    rest = rest.subspan(child.size());
  }
}

}  // namespace

void mark_outranked(std::span<Part> parts) {
  for (Part& part : parts) part.is_outranked = false;
  for (; !parts.empty(); parts = parts.subspan(1)) {
    const bool is_alternative = parts[0].type == "multipart/alternative";
    if (is_alternative || parts[0].type == "multipart/related")
      choose_child(first_tree(parts), is_alternative);
  }
}

}  // namespace nbmilter
