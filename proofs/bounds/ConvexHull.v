(** The convex-hull filter: a mixture of a split with an independent split has no higher gain than
    that split, so it need not be scored.

    With two classes, a binary split of a node is a point in the plane: the size of its first
    branch, and the excess of that branch's count of class 1 over its expected count. A candidate is
    discarded if it lies in the triangle whose vertices are another candidate and the two splits
    with an empty branch. *)

From Puretree Require Export GainRatio Boundary.

(** As in [puretree.ratio]. *)
Definition ratio (r k : nat) (phi : vector -> R) (T : table) : R :=
  if Req_EM_T (split_information r k T) 0 then 0 else gain r k phi T / split_information r k T.

Lemma gain_ratio_is_a_ratio r k T : gain_ratio r k T = ratio r k (entropy k) T.
Proof. reflexivity. Qed.

(** [T] is [u] times [U], plus the remainder of the node split independently of the class. *)
Definition mixture (r k : nat) (u : R) (U T : table) : Prop :=
  exists s, nonneg r s /\ sum r s = 1 - u /\
    forall i j, (i < r)%nat -> (j < k)%nat -> T i j = u * U i j + s i * parent r U j.

Section Mixture.
  Variables (r k : nat) (phi : vector -> R) (u : R) (U T : table).
  Hypotheses (Hphi : concave k phi) (HU : counts r k U) (Hn : 0 < total r k U).
  Hypotheses (Hu : 0 <= u) (HT : mixture r k u U T).

  Lemma mixture_parent j : (j < k)%nat -> parent r T j = parent r U j.
  Proof.
    intros Hj. destruct HT as (s & _ & Hs & Hcell). unfold parent at 1.
    rewrite (sum_ext r _ _ (fun i Hi => Hcell i j Hi Hj)), sum_plus, sum_scale, sum_scale_r, Hs.
    unfold parent. lra.
  Qed.

  Lemma mixture_total : total r k T = total r k U.
  Proof. rewrite <- !sum_parent. apply sum_ext, mixture_parent. Qed.

  Theorem mixture_gain : gain r k phi T <= u * gain r k phi U.
  Proof.
    rewrite !gain_by_cost, mixture_total, (mass_ext k phi _ _ mixture_parent)
      by now rewrite ?mixture_total.
    unfold Rdiv. rewrite <- Rmult_assoc. apply div_le; [| lra].
    enough (u * cost r k phi U + (1 - u) * mass k phi (parent r U) <= cost r k phi T) by lra.
    destruct HT as (s & Hs & <- & Hcell). unfold cost.
    rewrite <- sum_scale, <- sum_scale_r, <- sum_plus. apply sum_le. intros i Hi.
    rewrite <- !mass_scale. eapply Rle_trans.
    - apply mass_superadditive; auto using nonneg_scale, parent_nonneg.
    - right. apply mass_ext. intros j Hj. now rewrite Hcell.
  Qed.

  (** If every branch keeps a fraction [w] of its size, so does the split information. *)
  Variable w : R.
  Hypotheses (Hw : 0 <= w) (Hsizes : forall i, (i < r)%nat -> w * sizes k U i <= sizes k T i).

  Lemma split_information_lower_bound : w * split_information r k U <= split_information r k T.
  Proof.
    set (remainder i := sizes k T i - w * sizes k U i).
    assert (nonneg r remainder) as Hrest by (intros i Hi%Hsizes; unfold remainder; lra).
    pose proof (mass_superadditive r (entropy r) (scale w (sizes k U)) remainder
      (strictly_concave_concave _ _ (entropy_strictly_concave r))
      (nonneg_scale _ _ _ Hw (sizes_nonneg _ _ _ HU)) Hrest) as H.
    rewrite mass_scale, (mass_ext r _ (add _ _) (sizes k T)) in H
      by (intros; unfold add, scale, remainder; lra).
    unfold mass in H. fold (total r k U) (total r k T) in H. rewrite mixture_total in H.
    pose proof (Rmult_le_pos _ _ (sum_nonneg _ _ Hrest) (entropy_nonnegative _ _ Hrest)).
    apply (Rmult_le_reg_l _ _ _ Hn). unfold split_information. lra.
  Qed.

  Lemma mixture_ratio t : 0 <= t -> u <= t * w -> 0 < split_information r k U ->
    ratio r k phi T <= t * ratio r k phi U.
  Proof.
    intros Ht Hut HS. pose proof mixture_gain. pose proof split_information_lower_bound.
    pose proof (gain_nonnegative k phi r U Hphi HU Hn) as HG.
    unfold ratio. destruct (Req_EM_T (split_information r k U) 0); [lra |].
    pose proof (div_nonneg _ _ HG (Rlt_le _ _ HS)) as HQ.
    set (Q := gain r k phi U / split_information r k U) in *.
    assert (gain r k phi U = Q * split_information r k U) by (unfold Q; now field).
    assert (0 <= t * Q) by nra. destruct Req_EM_T; [easy |].
    assert (0 < split_information r k T) by nra.
    apply (Rmult_le_reg_r (split_information r k T)); [easy |].
    unfold Rdiv. rewrite Rmult_assoc, Rinv_l by easy.
    assert (gain r k phi T <= t * w * gain r k phi U) by nra. nra.
  Qed.
End Mixture.

Lemma split_information_positive k T : 0 < sizes k T 0%nat -> 0 < sizes k T 1%nat ->
  0 < split_information 2 k T.
Proof.
  intros Ha Hb. unfold split_information.
  rewrite entropy_of_counts; [| intros [| [|]] ?; lra || lia | simpl; lra].
  simpl. rewrite !Rplus_0_l. set (a := sizes k T 0%nat) in *. set (b := sizes k T 1%nat) in *.
  pose proof (ln_increasing a (a + b) Ha ltac:(lra)).
  pose proof (ln_increasing b (a + b) Hb ltac:(lra)).
  apply Rdiv_lt_0_compat; [| lra]. unfold xlog2x.
  assert (0 < ((a + b) * ln (a + b) - a * ln a - b * ln b) / ln 2); [| lra].
  apply Rdiv_lt_0_compat; [nra | apply ln2_pos].
Qed.

(** * The filter as the builder applies it, at a node of [n] rows where class 1 has probability
    [p] *)

Definition branch (p size excess : R) : vector :=
  fun j => if j =? 0 then size * (1 - p) - excess else size * p + excess.

Definition point (n p k d : R) : table := binary (branch p k d) (branch p (n - k) (- d)).

(** The height at size [k] of the triangle with its apex at size [j], relative to the apex. *)
Definition height (n j k : R) : R := if Rle_dec k j then k / j else (n - k) / (n - j).

Definition between_zero_and (limit d : R) : Prop := 0 <= d <= limit \/ limit <= d <= 0.

Lemma scalar_multiple c e d : 0 <= c -> between_zero_and (c * e) d ->
  exists u, 0 <= u <= c /\ d = u * e.
Proof.
  intros Hc Hd. destruct (Req_dec e 0) as [-> | He]; [exists 0; destruct Hd; lra |].
  exists (d / e). assert (d = d / e * e) by now field. split; [| easy].
  destruct (Rdichotomy _ _ He), Hd; split; nra.
Qed.

Lemma height_bounds n j k : 0 < j < n -> 0 <= k <= n ->
  0 <= height n j k <= 1 /\ height n j k * j <= k /\ height n j k * (n - j) <= n - k.
Proof.
  intros Hj Hk. unfold height. destruct Rle_dec.
  - assert (k / j * j = k) by (field; lra). assert (0 <= k / j <= 1) by (split; nra). nra.
  - set (h := (n - k) / (n - j)). assert (h * (n - j) = n - k) by (unfold h; field; lra).
    assert (0 <= h <= 1) by (split; nra). nra.
Qed.

Section Points.
  Variables (phi : vector -> R) (n p j e k d t : R).
  Let vertex := point n p j e.
  Let interior := point n p k d.
  Hypotheses (Hphi : concave 2 phi) (Hvertex : counts 2 2 vertex).
  Hypotheses (Hj : 0 < j < n) (Hk : 0 <= k <= n) (Ht : 0 <= t <= 1).
  Hypothesis Hd : between_zero_and (t * height n j k * e) d.

  Lemma vertex_nonempty : 0 < total 2 2 vertex.
  Proof. cbv - [Rplus Rminus Rmult Ropp Rlt IZR]. lra. Qed.

  Lemma interior_is_mixture : exists u, 0 <= u <= t * height n j k /\ mixture 2 2 u vertex interior.
  Proof.
    destruct (height_bounds n j k Hj Hk) as (Hh & Hleft & Hright).
    destruct (scalar_multiple (t * height n j k) e d ltac:(nra) Hd) as (u & Hu & Hde).
    assert (u <= height n j k) by nra. exists u. split; [easy |].
    exists (fun i => (if i =? 0 then k - u * j else n - k - u * (n - j)) / n). repeat split.
    - intros [|] _; apply div_nonneg; simpl; nra.
    - simpl. field. lra.
    - intros [|] [|] _ _; cbv - [Rplus Rminus Rmult Rdiv Ropp IZR]; rewrite Hde; field; lra.
  Qed.

  Theorem hull_gain_bound : gain 2 2 phi interior <= t * gain 2 2 phi vertex.
  Proof.
    destruct interior_is_mixture as (u & [Hu Hut] & HT), (height_bounds n j k Hj Hk) as (Hh & _).
    pose proof (mixture_gain 2 2 phi u _ _ Hphi Hvertex vertex_nonempty Hu HT).
    pose proof (gain_nonnegative 2 phi 2 _ Hphi Hvertex vertex_nonempty).
    assert (u <= t) by nra. nra.
  Qed.

  Theorem hull_ratio_bound : ratio 2 2 phi interior <= t * ratio 2 2 phi vertex.
  Proof.
    destruct interior_is_mixture as (u & [Hu Hut] & HT), (height_bounds n j k Hj Hk) as (Hh & Hfit).
    apply (mixture_ratio 2 2 phi u _ _ Hphi Hvertex vertex_nonempty Hu HT (height n j k)); try easy.
    - intros [|] _; cbv - [Rplus Rminus Rmult Ropp Rle IZR height]; lra.
    - apply split_information_positive; cbv - [Rplus Rminus Rmult Ropp Rlt IZR]; lra.
  Qed.
End Points.
