#!lua flags=no-writes
-- For each beginning, what a library holds under the first few members of its index that begin so. ARGV[1] is
-- 'e' for the entries or 'l' for their labels. A member ends in a tab and its entry's key.

local held, index, part, count = KEYS[1], KEYS[2], ARGV[1], ARGV[2]

local found = {}
for at = 3, #ARGV do
  local some = {}
  for _, member in ipairs(redis.call('ZRANGEBYLEX', index, '[' .. ARGV[at], '(' .. ARGV[at] .. '\255', 'LIMIT', 0, count)) do
    some[#some + 1] = redis.call('HGET', held, part .. string.match(member, '\t(.*)'))
  end
  found[#found + 1] = some
end
return found
