#!lua flags=no-writes
-- The seqs that have every one of some facets, in order, without reading the entries between them.
-- A member of the index is a facet, a tab, and a seq of ten digits.
--
-- Returns where it got to, or 0 if there is no more to search, and then the seqs.

local index = KEYS[1]
local from, last, wanted = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local step = ARGV[4] == 'back' and -1 or 1

local function seek(facet, seq)
  local at = '[' .. facet .. '\t' .. string.format('%010d', seq)
  local found
  if step == 1 then
    found = redis.call('ZRANGE', index, at, '(' .. facet .. '\n', 'BYLEX', 'LIMIT', 0, 1)
  else
    found = redis.call('ZRANGE', index, at, '[' .. facet .. '\t', 'BYLEX', 'REV', 'LIMIT', 0, 1)
  end
  return found[1] and tonumber(string.sub(found[1], -10))
end

local result = { 0 }
-- Bounded, so that facets which seldom meet cannot hold Redis up.
for _ = 1, 1000 do
  local agreed = true
  for at = 5, #ARGV do
    local seq = seek(ARGV[at], from)
    if not seq or seq * step > last * step then
      return result
    end
    agreed = agreed and (seq == from or at == 5)
    from = seq
  end
  if agreed then
    result[#result + 1] = from
    from = from + step
    if #result > wanted then
      return result
    end
  end
end
result[1] = from
return result
