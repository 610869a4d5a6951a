#!lua flags=no-writes
-- The entries at these seqs, in one round trip.

local entries = {}
for _, seq in ipairs(ARGV) do
  local found = redis.call('XRANGE', KEYS[1], seq, seq)[1]
  if found then
    entries[#entries + 1] = found[2][2]
  end
end
return entries
